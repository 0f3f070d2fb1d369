package rules

// Category is one of the rubric's five parts.
type Category uint8

// The categories. Categories counts them.
const (
	SecurityCategory Category = iota
	Performance
	Compliance
	Reliability
	Maintainability
	Categories
)

func (c Category) String() string {
	return [...]string{"security", "performance", "compliance", "reliability", "maintainability"}[c]
}

// Points is the category's share of the 100.
func (c Category) Points() float64 {
	var sum float64
	for _, a := range aspects {
		if a.category == c {
			sum += a.points
		}
	}
	return sum
}

// Aspect is a line of the rubric.
type Aspect uint8

// The aspects. Aspects counts them.
const (
	Security Aspect = iota
	Time
	Memory
	IO
	Cleanup
	Structure
	Documentation
	ErrorHandling
	Practices
	Robustness
	Timeouts
	Idempotency
	Degradation
	CodeStructure
	Clarity
	Modularity
	Tests
	Aspects
)

var aspects = [Aspects]struct {
	name     string
	category Category
	points   float64
}{
	Security:      {"security", SecurityCategory, 30},
	Time:          {"execution time", Performance, 10},
	Memory:        {"memory", Performance, 8},
	IO:            {"input and output", Performance, 4},
	Cleanup:       {"resource cleanup", Performance, 3},
	Structure:     {"structure", Compliance, 8},
	Documentation: {"documentation", Compliance, 6},
	ErrorHandling: {"error handling", Compliance, 4},
	Practices:     {"best practices", Compliance, 2},
	Robustness:    {"robustness", Reliability, 6},
	Timeouts:      {"timeouts", Reliability, 4},
	Idempotency:   {"idempotency", Reliability, 3},
	Degradation:   {"graceful degradation", Reliability, 2},
	CodeStructure: {"code structure", Maintainability, 4},
	Clarity:       {"documentation clarity", Maintainability, 3},
	Modularity:    {"modularity", Maintainability, 2},
	Tests:         {"test coverage", Maintainability, 1},
}

func (a Aspect) String() string { return aspects[a].name }

// Category returns the category that the aspect counts towards.
func (a Aspect) Category() Category { return aspects[a].category }

// Points is what the aspect is worth.
func (a Aspect) Points() float64 { return aspects[a].points }
