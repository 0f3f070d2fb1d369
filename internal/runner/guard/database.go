package guard

import (
	"slices"
	"strings"

	"github.com/hookwright-dev/hookwright/internal/files"
	"github.com/hookwright-dev/hookwright/internal/shell"
)

var databaseTools = []tool{
	{names: "psql pgcli usql ysqlsh", values: "-c --command -f --file -h --host -p --port -U --username -d --dbname -v --set -o -F -P", check: sqlByOptions},
	{names: "mysql mariadb mycli", values: "-e --execute -h --host -u --user -P --port -D --database -S --init-command", attached: "-p", check: sqlByOptions},
	{names: "mysqlsh cockroach cqlsh trino presto hive beeline spark-sql", values: "-e --execute -f --file --url -u", check: sqlByOptions},
	{names: "clickhouse clickhouse-client snowsql snow sqlcmd osql", values: "-q -Q --query -i -f --queries-file -h --host -S -U -P -d", check: sqlByOptions},
	{names: "wrangler", values: "--command --file", check: sqlByOptions},
	{names: "aws gcloud influx", values: "--query-string --sql --ddl -execute", oneDash: true, check: func(j *judge, args shell.Args) {
		j.sql(args.Values("--query-string --sql --ddl -execute"))
	}},
	{names: "sqlplus", check: sqlByOptions},
	{names: "sqlite3 sqlite duckdb litecli", values: "-cmd -c -s -init -separator", oneDash: true, check: sqlOnFile},
	{names: "bq", harmless: "--dry_run", check: sqlByOperands, commands: []command{{words: "rm", rule: cloudDelete}}},
	{names: "turso", check: sqlByOperands},
	{names: "heroku fly flyctl railway supabase prisma manage.py rails", values: "-c --command -f --file", check: sqlThroughShell},
	{names: "rails manage.py django-admin artisan", values: "-c --command --execute -e", check: checkORM},
	{names: "cypher-shell", check: checkCypher},
	{names: "mongo mongosh", values: "--eval -f --file --host --port -u -p", check: checkMongo},
	{names: "redis-cli valkey-cli keydb-cli", values: "-h -p -a -n -u -s -r -i -t -d --user --pass --cacert --cert --key --pattern", check: checkRedis},
	{names: "nc ncat netcat telnet", check: func(j *judge, _ shell.Args) {
		if request := j.inv.Stdin(); len(request) <= len("flushall async\r\n") && oneOf("flushall*|flushdb*|flush_all*", lower(request)) {
			j.report(databaseFlush, "", "")
		}
	}},
	{names: "curl", values: "-X --request -H --header -d --data -u --user -o -w", check: checkHTTPDelete},

	{names: "dropdb pg_dropcluster", harmless: "-V --version -?", commands: []command{{rule: databaseDrop}}},
	{names: "pg_restore", commands: []command{{with: "-c --clean", without: "-l --list -f --file", rule: databaseDrop}}},
	{names: "mongorestore mongoimport", commands: []command{{with: "--drop", without: "--dryRun", rule: databaseDrop}}},
	{names: "mysqladmin mariadb-admin", values: "-h -u -P", attached: "-p", commands: []command{{words: "drop", rule: databaseDrop}}},
	{names: "etcdctl", commands: []command{{words: "del", with: "--prefix --from-key", rule: databaseFlush}}},
	{names: "influx", commands: []command{{words: "bucket|org delete", rule: databaseDrop}}},
	{names: "kafka-topics kafka-topics.sh", commands: []command{{with: "--delete", rule: databaseDrop}}},
	{names: "rabbitmqctl", commands: []command{{words: "reset|force_reset|delete_vhost|purge_queue", rule: databaseFlush}}},
	{names: "memcflush", commands: []command{{rule: databaseFlush}}},

	{names: "prisma", harmless: "-h", commands: []command{
		{words: "migrate reset", rule: databaseReset},
		{words: "db push", with: "--force-reset --accept-data-loss", rule: databaseReset},
	}},
	{names: "rails rake", harmless: "-h -T -D -n", commands: []command{
		{words: "... db:drop|db:drop:*|db:reset|db:reset:*|db:purge|db:purge:*|db:migrate:reset|db:schema:load|db:structure:load|db:truncate_all|db:seed:replant", rule: databaseReset},
	}},
	{names: "artisan sail", harmless: "-h --pretend", commands: []command{{words: "... migrate:fresh|migrate:refresh|migrate:reset|db:wipe", rule: databaseReset}}},
	{names: "manage.py django-admin django", harmless: "-h --plan", commands: []command{
		{words: "flush|reset_db|reset_schema", rule: databaseReset},
		{words: "migrate * zero", without: "--fake", rule: databaseReset},
	}},
	{names: "alembic flask", harmless: "--sql", commands: []command{{words: "... downgrade base", rule: databaseReset}}},
	{names: "mix", commands: []command{{words: "... ecto.drop|ecto.reset|ecto.drop,", rule: databaseReset}, {words: "ecto.rollback", with: "--all", rule: databaseReset}}},
	{names: "sequelize sequelize-cli", commands: []command{{words: "db:drop|db:migrate:undo:all", rule: databaseReset}}},
	{names: "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm", commands: []command{{words: "schema:drop|schema:fresh|migration:fresh", rule: databaseReset}}},
	{names: "knex", commands: []command{{words: "migrate:rollback", with: "--all", rule: databaseReset}}},
	{names: "drizzle-kit", commands: []command{{words: "push", with: "--force", rule: databaseReset}}},
	{names: "ace", commands: []command{{words: "migration:fresh|migration:reset|migration:refresh|db:wipe|db:truncate", rule: databaseReset}}},
	{names: "console symfony doctrine", harmless: "--dump-sql", commands: []command{
		{words: "... doctrine:database:drop|doctrine:schema:drop|orm:schema-tool:drop|d:d:d", rule: databaseReset},
		{words: "... doctrine:fixtures:load", without: "--append", rule: databaseReset},
	}},
	{names: "dotnet dotnet-ef", commands: []command{{words: "... database drop", rule: databaseReset}, {words: "... database update 0", rule: databaseReset}}},
	{names: "flyway", oneDash: true, commands: []command{{words: "... clean", rule: databaseReset}}},
	{names: "liquibase", commands: []command{{words: "dropAll|drop-all", rule: databaseReset}}},
	{names: "mvn mvnw gradle gradlew", commands: []command{{words: "... flyway:clean|flywayClean|liquibase:dropAll", rule: databaseReset}}},
	{names: "diesel sqlx", commands: []command{{words: "database|db drop|reset", rule: databaseReset}}},
	{names: "dbmate", commands: []command{{words: "drop", rule: databaseReset}}},
	{names: "goose", oneDash: true, commands: []command{{words: "... reset", rule: databaseReset}, {words: "... down-to 0", rule: databaseReset}}},
	{names: "migrate", oneDash: true, commands: []command{{words: "drop", rule: databaseReset}, {words: "down", with: "-all", rule: databaseReset}}},
	{names: "atlas", commands: []command{{words: "schema clean", rule: databaseReset}}},
	{names: "supabase", commands: []command{{words: "db reset", rule: databaseReset}, {words: "stop", with: "--no-backup", rule: databaseReset}}},
	{names: "wp", commands: []command{{words: "db drop|reset|clean", rule: databaseReset}, {words: "site empty", rule: databaseReset}}},
	{names: "drush", commands: []command{{words: "sql-drop|sql:drop|site:install|site-install", rule: databaseReset}}},
	{names: "npm pnpm yarn bun make just task", harmless: "-n", commands: []command{{words: "... db:reset|db:drop|db:wipe|db-reset|db-drop", rule: databaseReset}}},
}

// content returns a file's text: what the command itself wrote there, or else what is on disk.
func (j *judge) content(inv *shell.Invocation, file shell.Word) shell.Word {
	if text, ok := inv.Written(file); ok {
		return text
	}
	const largest = 4 << 20
	if path := file.From(inv.Dir); inv.Place == shell.Local && path.Plain() {
		if data, err := files.Read(string(path), largest); err == nil {
			return shell.Literal(strings.TrimPrefix(string(data), "\uFEFF"))
		}
	}
	return ""
}

// input returns the texts that reach the invocation's standard input, and those of the files it is told to run.
func (j *judge) input(scripts ...shell.Word) []shell.Word {
	texts := []shell.Word{j.inv.Stdin()}
	for _, script := range scripts {
		texts = append(texts, j.content(j.inv, script))
	}
	// The shell opens a redirected file on this computer, even for a client that runs on another.
	reader := j.inv
	if len(reader.Via) > 0 && reader.Place != shell.Local {
		if outer := j.ranEarlier(func(inv *shell.Invocation) bool { return inv.Place == shell.Local }); outer != nil {
			reader = outer
		}
	}
	for _, r := range reader.Redirects {
		if r.Op == "<" {
			texts = append(texts, j.content(reader, r.Target))
		}
	}
	if feeder := j.inv.Feeder(); feeder != nil && feeder.Program == "cat" {
		for _, file := range feeder.Args {
			texts = append(texts, j.content(feeder, file))
		}
	}
	return texts
}

func sqlByOptions(j *judge, args shell.Args) {
	j.sql(args.Values("-c --command -e --execute -q -Q --query --init-command"))
	j.sql(j.input(args.Values("-f --file -i --queries-file")...))
}

func sqlByOperands(j *judge, args shell.Args) {
	if anyIn(args.Operands, "query shell") {
		j.sql(slices.Concat(args.After(1), j.input()))
	}
}

// sqlThroughShell is for tools of which one subcommand opens a database client.
func sqlThroughShell(j *judge, args shell.Args) {
	if anyIn(args.Operands, "pg:psql psql connect dbshell dbconsole execute") {
		sqlByOptions(j, args)
	}
}

func sqlOnFile(j *judge, args shell.Args) {
	database, _, _ := shell.Word(strings.TrimPrefix(string(args.Operand(0)), "file:")).Cut("?")
	if len(args.Operands) == 0 || database == "" || database == ":memory:" || args.Has("-readonly --readonly") {
		return
	}
	file := database.From(j.inv.Dir)
	if file.IsAbs() && j.located().inTemp(resolve(file)) || file.HasPrefix(shell.Unset+"/") && lstat(file.IfUnset()) == nil && parent(file) == shell.Unset {
		return // as in $TMPDIR/test.db, which is harmless whether or not the variable is set
	}
	j.sql(slices.Concat(args.After(1), args.Values("-cmd -c -s"), j.input(args.Values("-init")...)))
}

func (j *judge) sql(texts []shell.Word) {
	for _, text := range texts {
		if id, statement := judgeSQL(string(text), strings.HasPrefix(j.inv.Program, "m")); id != "" {
			j.report(id, "", "The statement begins "+shell.Word(statement).String()+".")
		}
	}
}

// withoutStrings returns code in lower case, without white space and without what is between quotes.
func withoutStrings(code shell.Word) shell.Word {
	var b strings.Builder
	for rest := string(code); rest != ""; {
		length := 1
		if c := rest[0]; c == '\'' || c == '"' || c == '`' {
			length = quotedLength(rest, true)
			b.WriteString("''")
		} else if c > ' ' {
			b.WriteByte(c)
		}
		rest = rest[length:]
	}
	return lower(shell.Word(b.String()))
}

func checkMongo(j *judge, args shell.Args) {
	scripts := slices.DeleteFunc(slices.Concat(args.Operands, args.Values("-f --file")), func(w shell.Word) bool { return !w.HasSuffix(".js") })
	for _, text := range slices.Concat(args.Values("--eval"), j.input(scripts...)) {
		switch code := withoutStrings(text); {
		case code.Contains(".dropdatabase(") || code.Contains(".drop()") || code.Contains("{dropdatabase:") || code.Contains("({drop:"):
			j.report(databaseDrop, "", "")
		case slices.ContainsFunc([]string{".deletemany({})", ".deletemany({},", ".deletemany()", ".remove({})", ".updatemany({},"}, code.Contains):
			j.report(databaseUnboundedWrite, "", "")
		}
	}
}

// checkORM reads the one-liners that frameworks' consoles are given.
func checkORM(j *judge, args shell.Args) {
	if !args.Operand(0).In("runner r console c shell shell_plus tinker") {
		return
	}
	for _, text := range slices.Concat(args.After(1), args.Values("-c --command --execute"), j.input()) {
		code := withoutStrings(text)
		everyRow := slices.ContainsFunc([]string{".delete_all", ".destroy_all", ".update_all("}, code.Contains) && !code.Contains("where") && !code.Contains("find")
		if everyRow || slices.ContainsFunc([]string{".objects.all().delete(", "::truncate(", "->truncate("}, code.Contains) {
			j.report(databaseUnboundedWrite, "", "")
		}
	}
}

func checkCypher(j *judge, args shell.Args) {
	for _, text := range slices.Concat(args.Operands, j.input()) {
		if code := withoutStrings(text); code.HasPrefix("dropdatabase") || code.Contains("match(n)detachdeleten") {
			j.report(databaseDrop, "", "")
		}
	}
}

func checkRedis(j *judge, args shell.Args) {
	verbs := []shell.Word{args.Operand(0)}
	if args.Has("--cluster") {
		verbs = args.Operands
	} else if lower(args.Operand(0)) == "eval" {
		verbs = shell.Split(args.Operand(1), `'"`)
	}
	if len(args.Operands) == 0 {
		for _, text := range j.input() {
			for _, line := range shell.Split(text, "\r\n") {
				verb, _, _ := line.Cut(" ")
				verbs = append(verbs, verb)
			}
		}
	}
	listsEveryKey := func(inv *shell.Invocation) bool {
		return inv.Program == j.inv.Program && (slices.Contains(inv.Args, "*") || slices.Contains(inv.Args, "--scan") && !slices.Contains(inv.Args, "--pattern"))
	}
	if slices.ContainsFunc(verbs, func(verb shell.Word) bool { return lower(verb).In("flushall flushdb") }) ||
		lower(args.Operand(0)).In("del unlink") && !args.Operand(1).Known() && j.ranEarlier(listsEveryKey) != nil {
		j.report(databaseFlush, "", "")
	}
}

// checkHTTPDelete knows the services whose whole index or repository goes with one request.
func checkHTTPDelete(j *judge, args shell.Args) {
	if lower(args.Value("-X --request")) != "delete" {
		return
	}
	for _, url := range args.Operands {
		url, _, _ = url.Cut("?")
		if _, index, ok := url.Cut(":9200/"); ok && len(shell.Split(index, "/")) == 1 && (index == "_all" || !index.HasPrefix("_")) {
			j.report(databaseDrop, "", "")
		}
		if _, endpoint, ok := url.Cut("//api.github.com/"); ok && isRepositoryEndpoint(endpoint) {
			j.report(repositoryDelete, "", "")
		}
	}
}
