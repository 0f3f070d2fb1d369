package secret

import (
	"path"
	"slices"
	"strings"
)

const (
	credentialNames = " .netrc _netrc .git-credentials .pgpass .my.cnf .mylogin.cnf .pypirc .vault-token .s3cfg .htpasswd .envrc .dev.vars" +
		" id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk credentials credentials.json .credentials.json credentials.toml" +
		" secrets.json secrets.yaml secrets.yml secrets.toml kubeconfig rclone.conf terraform.tfstate terraform.tfstate.backup "
	credentialEndings = " .env .pem .key .p12 .pfx .p8 .jks .keystore .ppk .kdbx .tfstate .tfvars "
	credentialFolders = " .ssh .aws .azure .gnupg .kube "
	// loginNames are tools' settings, which often hold a login and often do not.
	loginNames = " .npmrc .yarnrc .yarnrc.yml .dockercfg config.json auth.json auth.toml hosts.yml settings.xml gradle.properties nuget.config" +
		" pip.conf .terraformrc .databrickscfg .sentryclirc .boto .mcp.json settings.local.json "
	sampleWords = " example examples sample template tmpl tpl dist "
)

// IsCredentialFile reports whether a path, written with slashes, is one that usually holds credentials.
func IsCredentialFile(file string) bool {
	among := func(list string) func(string) bool {
		return func(word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }
	}
	folder, name := path.Split(strings.ToLower(file))
	if slices.ContainsFunc(strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' }), among(sampleWords)) {
		return false
	}
	stem := func(stems ...string) bool {
		return slices.ContainsFunc(stems, func(s string) bool { return strings.HasPrefix(name, s) })
	}
	if stem(".env.", ".env-", ".env_") || stem("id_rsa", "id_ecdsa", "id_ed25519") && path.Ext(name) == "" || stem("client_secret") && path.Ext(name) == ".json" {
		return true
	}
	return among(credentialNames)(name) || among(credentialEndings)(path.Ext(name)) ||
		slices.ContainsFunc(strings.Split(folder, "/"), among(credentialFolders))
}

// HoldsCredentials judges a file by its content. In a tool's settings, a value that only looks random counts too.
func HoldsCredentials(file, content string) bool {
	settings := strings.Contains(loginNames, " "+strings.ToLower(path.Base(file))+" ")
	return slices.ContainsFunc(Find(content), func(m Match) bool { return m.Certain || settings })
}
