package policy

// indexLayout changes with the types under File. `go test -update` rewrites it.
const indexLayout = "38db2043f493"
