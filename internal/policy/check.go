package policy

// Check is one entry of its section.
type Check struct {
	Gate
}
