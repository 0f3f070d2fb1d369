package settings

// Switch returns the setting that turns all of the host's hooks on or off, or nil if the file has none.
func (f *File) Switch() (setting *Node, off bool) {
	loading := f.Host.Loading()
	if n := f.Doc.Get(loading.DisableKey); loading.DisableKey != "" && n.Is(KindBool) {
		return n, n.True()
	}
	if n := f.Doc.Path(loading.EnableKey); loading.EnableKey != "" && n.Is(KindBool) {
		return n, !n.True()
	}
	return nil, false
}
