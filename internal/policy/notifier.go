package policy

// Notifier is one entry of its section.
type Notifier struct {
	Gate
}
