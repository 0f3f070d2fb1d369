package settings

import "fmt"

// Unloaded says where and why the file gives its host no hooks at all, or returns "" if it is loaded.
func (f *File) Unloaded() string {
	for _, p := range f.Problems {
		if p.Loss >= LosesHooks || p.Fault == Unreadable {
			return fmt.Sprintf("%s:%d: %s", f.Path, f.Pos(p.At).Line, p.Message)
		}
	}
	return ""
}
