package policy

// Sync is one entry of its section.
type Sync struct {
	Gate
}
