package policy

// indexLayout changes with the types under File. `go test -update` rewrites it.
const indexLayout = "e8f5d42824fb"
