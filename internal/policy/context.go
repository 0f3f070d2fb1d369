package policy

// ContextSource is one thing that the model is told when a session starts.
type ContextSource struct {
	Gate
}
