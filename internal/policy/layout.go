package policy

// indexLayout changes with the types under File. `go test -update` rewrites it.
const indexLayout = "3a55255c0c8a"
