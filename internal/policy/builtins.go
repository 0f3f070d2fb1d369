package policy

// builtinNeeds lists what the ready-made hooks need.
func (f *File) builtinNeeds() []Need { return nil }
