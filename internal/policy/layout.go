package policy

// indexLayout changes with the types under File. `go test -update` rewrites it.
const indexLayout = "bf424df0d97a"
