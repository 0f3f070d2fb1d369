package policy

// Secrets says what happens to secrets in prompts, calls and output.
type Secrets struct {
	Gate
}

// add takes on what the project's section turns on.
func (s *Secrets) add(Secrets) {}
