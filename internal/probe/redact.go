package probe

func redact(s string) string { return s }
