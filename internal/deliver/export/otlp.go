package export

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/internal/deliver/web"
	"github.com/hookwright-dev/hookwright/internal/journal"
)

// These types are the part of OTLP/JSON that a record needs. The protobuf runtime would slow every command's start.
type (
	logsRequest struct {
		ResourceLogs []resourceLogs `json:"resourceLogs"`
	}
	resourceLogs struct {
		Resource struct {
			Attributes attributes `json:"attributes"`
		} `json:"resource"`
		ScopeLogs []scopeLogs `json:"scopeLogs"`
	}
	scopeLogs struct {
		Scope struct {
			Name string `json:"name"`
		} `json:"scope"`
		LogRecords []logRecord `json:"logRecords"`
	}
	logRecord struct {
		Time           int64      `json:"timeUnixNano,string"`
		SeverityNumber int        `json:"severityNumber"`
		SeverityText   string     `json:"severityText"`
		EventName      string     `json:"eventName"`
		Body           value      `json:"body"`
		Attributes     attributes `json:"attributes"`
	}
	attributes []attribute
	attribute  struct {
		Key   string `json:"key"`
		Value value  `json:"value"`
	}
	// value has one field set.
	value struct {
		Text   string           `json:"stringValue,omitempty"`
		Number *int64           `json:"intValue,omitempty,string"`
		Array  *list[value]     `json:"arrayValue,omitempty"`
		Map    *list[attribute] `json:"kvlistValue,omitempty"`
	}
	list[T any] struct {
		Values []T `json:"values"`
	}
)

const (
	service   = "hookwright"
	eventName = "hookwright.record"

	severityInfo, severityWarn, severityError = 9, 13, 17
)

func (a attributes) text(key, text string) attributes {
	if text == "" {
		return a
	}
	return append(a, attribute{key, value{Text: text}})
}

func (a attributes) number(key string, n int64) attributes {
	if n == 0 {
		return a
	}
	return append(a, attribute{key, value{Number: &n}})
}

func (a attributes) list(key string, values []value) attributes {
	if len(values) == 0 {
		return a
	}
	return append(a, attribute{key, value{Array: &list[value]{values}}})
}

func (a attributes) asValue() value { return value{Map: &list[attribute]{a}} }

func encodeOTLP(sender string, records []journal.Record) ([]byte, error) {
	var scope scopeLogs
	scope.Scope.Name = service
	for i := range records {
		scope.LogRecords = append(scope.LogRecords, logOf(&records[i]))
	}
	resource := resourceLogs{ScopeLogs: []scopeLogs{scope}}
	resource.Resource.Attributes = attributes{}.text("service.name", service).text("hookwright.sender", sender)
	return json.Marshal(logsRequest{[]resourceLogs{resource}})
}

func logOf(r *journal.Record) logRecord {
	summary := []string{cmp.Or(r.Decision, r.Outcome), cmp.Or(r.Tool, string(r.Event), "event"), journal.FirstLine(r.Subject())}
	l := logRecord{
		Time: r.Time.UnixNano(), SeverityNumber: severityInfo, SeverityText: "INFO", EventName: eventName,
		Body: value{Text: strings.TrimSpace(strings.Join(summary, " "))},
	}
	faulty := r.Error != ""
	var paths, handlers []value
	for _, path := range r.Paths {
		paths = append(paths, value{Text: path})
	}
	for _, h := range r.Handlers {
		handlers = append(handlers, attributes{}.text("name", h.Name).text("decision", h.Decision).number("us", h.Micros).text("error", h.Error).asValue())
		faulty = faulty || h.Error != ""
	}
	if faulty {
		l.SeverityNumber, l.SeverityText = severityError, "ERROR"
	} else if event.Decision(r.Decision).Stops() || r.Decision == journal.Warn {
		l.SeverityNumber, l.SeverityText = severityWarn, "WARN"
	}
	// The names without our prefix are those of Claude Code's own events, so that the two can be joined.
	l.Attributes = attributes{}.text("event.name", eventName).text("log.record.uid", r.ID).text("session.id", r.Session).
		text("tool_use_id", r.ToolUseID).text("tool_name", r.Tool).text("hook_event", string(r.Event)).number("duration_ms", r.DurationMS).
		text("hookwright.source", string(r.Source)).text("hookwright.key", r.Key).text("hookwright.host", string(r.Host)).
		text("hookwright.agent_id", r.AgentID).text("hookwright.agent_type", r.AgentType).
		text("hookwright.project", r.Project).text("hookwright.cwd", r.Cwd).
		text("hookwright.native_tool", r.NativeTool).text("hookwright.kind", string(r.Kind)).text("hookwright.command", r.Command).
		text("hookwright.rewritten", r.Rewritten).list("hookwright.paths", paths).text("hookwright.detail", r.Detail).text("hookwright.prompt", r.Prompt).
		text("hookwright.decision", r.Decision).text("hookwright.rule", r.Rule).text("hookwright.reason", r.Reason).
		number("hookwright.us", r.Micros).list("hookwright.handlers", handlers).text("hookwright.error", r.Error).
		text("hookwright.outcome", r.Outcome).number("hookwright.exit_code", r.ExitCode)
	return l
}

// otlpResult applies the protocol's rules: only four statuses may be retried, and a success can be partial.
func otlpResult(response web.Response, err error) (rejected int, _ error) {
	if failure, ok := errors.AsType[*web.Failure](err); ok && failure.Status != 0 {
		retryable := []int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}
		failure.Permanent = !slices.Contains(retryable, failure.Status)
	}
	if err == nil && strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") {
		return 0, errors.New("the answer is a web page, not that of an OTLP receiver")
	}
	return int(gjson.GetBytes(response.Body, "partialSuccess.rejectedLogRecords").Int()), err
}
