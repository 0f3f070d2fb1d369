package bar

func redact(s string) string { return s }
