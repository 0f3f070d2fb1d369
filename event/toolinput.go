package event

import "encoding/json"

// ToolInput is a pointer to the arguments of one tool.
type ToolInput interface{ isToolInput() }

type input struct{}

func (*input) isToolInput() {}

// OtherInput holds the arguments of a tool that has no type here.
type OtherInput map[string]json.RawMessage

func (*OtherInput) isToolInput() {}

// BashInput runs a shell command. PowerShell takes the same arguments.
type BashInput struct {
	input
	Command                   string `json:"command"`
	Description               string `json:"description,omitempty"`
	TimeoutMS                 int    `json:"timeout,omitempty"`
	RunInBackground           bool   `json:"run_in_background,omitempty"`
	DangerouslyDisableSandbox bool   `json:"dangerouslyDisableSandbox,omitempty"`
}

// MonitorInput runs a shell command and streams its output to the model.
type MonitorInput struct {
	input
	Command     string `json:"command,omitempty"`
	Description string `json:"description"`
	TimeoutMS   int    `json:"timeout_ms,omitempty"`
}

// ReadInput reads a file.
type ReadInput struct {
	input
	FilePath string `json:"file_path"`
	Offset   int    `json:"offset,omitempty"`
	Limit    int    `json:"limit,omitempty"`
	Pages    string `json:"pages,omitempty"`
}

// WriteInput creates or replaces a file.
type WriteInput struct {
	input
	FilePath string `json:"file_path"`
	Content  string `json:"content"`
}

// EditInput replaces text in a file.
type EditInput struct {
	input
	FilePath   string `json:"file_path"`
	OldString  string `json:"old_string"`
	NewString  string `json:"new_string"`
	ReplaceAll bool   `json:"replace_all,omitempty"`
}

// NotebookEditInput changes a notebook's cell.
type NotebookEditInput struct {
	input
	NotebookPath string `json:"notebook_path"`
	CellID       string `json:"cell_id,omitempty"`
	NewSource    string `json:"new_source"`
	CellType     string `json:"cell_type,omitempty"`
	EditMode     string `json:"edit_mode,omitempty"`
}

// GlobInput finds files by name.
type GlobInput struct {
	input
	Pattern string `json:"pattern"`
	Path    string `json:"path,omitempty"`
}

// GrepInput searches files' contents.
type GrepInput struct {
	input
	Pattern     string `json:"pattern"`
	Path        string `json:"path,omitempty"`
	Glob        string `json:"glob,omitempty"`
	Type        string `json:"type,omitempty"`
	OutputMode  string `json:"output_mode,omitempty"`
	IgnoreCase  bool   `json:"-i,omitempty"`
	Multiline   bool   `json:"multiline,omitempty"`
	LinesAfter  int    `json:"-A,omitempty"`
	LinesBefore int    `json:"-B,omitempty"`
	LinesAround int    `json:"-C,omitempty"`
	LineNumbers *bool  `json:"-n,omitempty"`
	HeadLimit   *int   `json:"head_limit,omitempty"`
	Offset      int    `json:"offset,omitempty"`
}

// WebFetchInput fetches a page and answers a prompt about it.
type WebFetchInput struct {
	input
	URL    string `json:"url"`
	Prompt string `json:"prompt"`
}

// WebSearchInput searches the web.
type WebSearchInput struct {
	input
	Query          string   `json:"query"`
	AllowedDomains []string `json:"allowed_domains,omitempty"`
	BlockedDomains []string `json:"blocked_domains,omitempty"`
}

// AgentInput starts a subagent.
type AgentInput struct {
	input
	Description     string `json:"description"`
	Prompt          string `json:"prompt"`
	SubagentType    string `json:"subagent_type,omitempty"`
	Model           string `json:"model,omitempty"`
	Effort          string `json:"effort,omitempty"`
	Isolation       string `json:"isolation,omitempty"`
	RunInBackground *bool  `json:"run_in_background,omitempty"`
}

// AskUserQuestionInput puts questions to the person.
type AskUserQuestionInput struct {
	input
	Questions []Question `json:"questions"`
	// Answers, keyed by question text, lets a hook answer in the person's place.
	Answers map[string]string `json:"answers,omitempty"`
}

// Question is one multiple-choice question.
type Question struct {
	Question    string   `json:"question"`
	Header      string   `json:"header"`
	Options     []Choice `json:"options"`
	MultiSelect bool     `json:"multiSelect"`
}

// Choice is one possible answer to a Question.
type Choice struct {
	Label       string `json:"label"`
	Description string `json:"description"`
	Preview     string `json:"preview,omitempty"`
}

// SkillInput invokes a skill.
type SkillInput struct {
	input
	Skill string `json:"skill"`
	Args  string `json:"args,omitempty"`
}

// TodoWriteInput replaces the to-do list.
type TodoWriteInput struct {
	input
	Todos []Todo `json:"todos"`
}

// Todo is one item of the to-do list.
type Todo struct {
	Content    string `json:"content"`
	Status     string `json:"status"`
	ActiveForm string `json:"activeForm"`
}

// TaskCreateInput adds a task.
type TaskCreateInput struct {
	input
	Subject     string `json:"subject"`
	Description string `json:"description"`
	ActiveForm  string `json:"activeForm,omitempty"`
}

// TaskUpdateInput changes a task.
type TaskUpdateInput struct {
	input
	TaskID      string `json:"taskId"`
	Status      string `json:"status,omitempty"`
	Subject     string `json:"subject,omitempty"`
	Description string `json:"description,omitempty"`
}

// ToolSearchInput loads deferred tools.
type ToolSearchInput struct {
	input
	Query      string `json:"query"`
	MaxResults int    `json:"max_results,omitempty"`
}

// EnterWorktreeInput moves the session into a worktree.
type EnterWorktreeInput struct {
	input
	Name string `json:"name,omitempty"`
	Path string `json:"path,omitempty"`
}

// ExitWorktreeInput leaves a worktree, and may remove it.
type ExitWorktreeInput struct {
	input
	Action         string `json:"action"`
	DiscardChanges bool   `json:"discard_changes,omitempty"`
}

// CronCreateInput schedules a prompt.
type CronCreateInput struct {
	input
	Cron      string `json:"cron"`
	Prompt    string `json:"prompt"`
	Recurring *bool  `json:"recurring,omitempty"`
	Durable   bool   `json:"durable,omitempty"`
}

// CronDeleteInput cancels a scheduled prompt.
type CronDeleteInput struct {
	input
	ID string `json:"id"`
}

// CronListInput lists the scheduled prompts. It has no arguments.
type CronListInput struct{ input }

func newInput(tool string) ToolInput {
	switch tool {
	case "Bash", "PowerShell":
		return new(BashInput)
	case "Monitor":
		return new(MonitorInput)
	case "Read":
		return new(ReadInput)
	case "Write":
		return new(WriteInput)
	case "Edit":
		return new(EditInput)
	case "NotebookEdit":
		return new(NotebookEditInput)
	case "Glob":
		return new(GlobInput)
	case "Grep":
		return new(GrepInput)
	case "WebFetch":
		return new(WebFetchInput)
	case "WebSearch":
		return new(WebSearchInput)
	case "Agent":
		return new(AgentInput)
	case "AskUserQuestion":
		return new(AskUserQuestionInput)
	case "Skill":
		return new(SkillInput)
	case "TodoWrite":
		return new(TodoWriteInput)
	case "TaskCreate":
		return new(TaskCreateInput)
	case "TaskUpdate":
		return new(TaskUpdateInput)
	case "ToolSearch":
		return new(ToolSearchInput)
	case "EnterWorktree":
		return new(EnterWorktreeInput)
	case "ExitWorktree":
		return new(ExitWorktreeInput)
	case "CronCreate":
		return new(CronCreateInput)
	case "CronDelete":
		return new(CronDeleteInput)
	case "CronList":
		return new(CronListInput)
	}
	return new(OtherInput)
}
