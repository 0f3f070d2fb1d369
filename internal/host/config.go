package host

import (
	"path/filepath"
	"time"

	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/internal/dirs"
)

// Scope says whom a settings file applies to.
type Scope string

// The scopes, from the weakest to the one whose duplicates win.
const (
	User    Scope = "user"
	Project Scope = "project"
	// Local is a project's file that stays out of version control.
	Local  Scope = "local"
	Plugin Scope = "plugin"
)

// Config describes a host's settings files.
type Config struct {
	Files []File
	// HomeVar is the environment variable that moves HomeDir, the host's folder in the user's home.
	HomeVar, HomeDir string
	// TimeoutKey is the handler's field for its timeout, counted in TimeoutUnit.
	TimeoutKey  string
	TimeoutUnit time.Duration
	// GroupKeys and HandlerKeys list the fields that the host reads.
	GroupKeys, HandlerKeys []string
	// HandlerTypes lists the values of a handler's type field.
	HandlerTypes []string
	// Shell runs command handlers.
	Shell string
	// StartsIn is the working directory of a project's command handlers.
	StartsIn Folder
	// FromSubfolder is set if a session that starts below the project's root still loads its files.
	FromSubfolder bool

	// Grouped means that an event's list takes {matcher, hooks: [handler]}. Flat means that it takes
	// handlers that carry their own matcher; the installer writes those wherever it can.
	Grouped, Flat bool
	// Version is the value of the top-level "version" member in a file that holds only hooks, or 0 if
	// there is none.
	Version int
	// TopKeys, if not empty, lists the only top-level members that do not make the host refuse a JSON file.
	TopKeys []string
	// Comments and BOM are set if the host loads a JSON file that has them. None takes a trailing comma.
	Comments, BOM bool
	// Merges is set if a handler that is listed twice runs once.
	Merges bool
	// EmptyMatcherBreaks is set if "matcher": "" on a tool event is an error, not a way to match everything.
	EmptyMatcherBreaks bool
	// FailClosedKey is the handler's field that makes its failure refuse the call, if there is one.
	FailClosedKey string
	// OffSwitch is the setting that turns every hook off.
	OffSwitch Switch

	// Reads names another host's files that this one loads too.
	Reads Import
	// UserApproval and ProjectApproval are sentences for people; see [Config.Approval].
	UserApproval, ProjectApproval string
}

// Folder names a working directory.
type Folder string

// The working directories, worded to follow "starts in".
const (
	AgentFolder   Folder = "the agent's current folder"
	SessionFolder Folder = "the folder that the session started in"
	ProjectRoot   Folder = "the project's root"
)

// Switch is a setting, as a dotted path, and the value that it acts at.
type Switch struct {
	Path  string
	Value bool
}

// Import is another host's settings: its Install file in each of these scopes.
type Import struct {
	Host   event.Host
	Scopes []Scope
	// Strict is set if an entry that the reader does not support costs every hook in the file: a handler
	// type outside its HandlerTypes, or an empty matcher that breaks.
	Strict bool
}

// Home returns the host's folder in the user's home, or "" if the environment names neither.
func (c *Config) Home(getenv func(string) string) string {
	if dir := getenv(c.HomeVar); c.HomeVar != "" && dir != "" {
		return dir
	}
	if home := dirs.Env(getenv).Home(); home != "" {
		return filepath.Join(home, c.HomeDir)
	}
	return ""
}

// Approval returns what the person must still do before the host runs a hook of this scope, if anything.
func (c *Config) Approval(scope Scope) string {
	if scope == User {
		return c.UserApproval
	}
	return c.ProjectApproval
}

// File is a place where a host looks for hooks. A file that two of them match is loaded once.
type File struct {
	Scope Scope
	// Path is a slash-separated glob. It is relative to the host's home folder for the user scope, and to
	// the project's or the plugin's root otherwise.
	Path string
	// FrontMatter is set if the hooks are in a Markdown file's YAML header.
	FrontMatter bool
	// TOML is set if the hooks are tables in a TOML file.
	TOML bool
	// Install marks the file of its scope that the installer writes.
	Install bool
}
