package policy

// Export is one entry of its section.
type Export struct {
	Gate
}
