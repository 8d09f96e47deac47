package framework

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/view"
)

const aboutBuilds = "tests and run tasks reach what the project's configuration names; Flyway and Liquibase tasks are judged as those tools"

func jvmTests(c *tool.Call) { withProperties(c, in(reach.JVM).tests) }

func jvmCode(c *tool.Call) {
	application := setup{run: reach.Run{Language: reach.JVM, Arguments: slices.Concat(c.Operands, buildProperties(c))}}
	withProperties(c, func(c *tool.Call) { application.judge(c, "application code") })
}

// withProperties judges a task with the line's properties as the variables that stand for them.
func withProperties(c *tool.Call, judge func(*tool.Call)) {
	before, operands := c.View, c.Operands
	for _, given := range buildProperties(c) {
		if name, value, ok := strings.Cut(given, "="); ok {
			name = strings.Replace(name, "spring-boot.run.profiles", "spring.profiles.active", 1)
			c.View = c.View.SetenvFrom(reach.VariableFor(name), value, "the command's properties")
		}
	}
	c.Operands = nil // they are tasks, not paths
	judge(c)
	c.View, c.Operands = before, operands
}

var java = &tool.Tool{
	Names: "java",
	About: "a jar or a class of the project reaches what the project's configuration names",
	Flags: tool.Flags{Raw: true},
	Judge: func(c *tool.Call) {
		for _, arg := range c.Operands {
			if strings.HasPrefix(arg, "-D") || strings.HasPrefix(arg, "--") {
				c.Options = append(c.Options, tool.Option{Name: "-D", Value: arg, HasValue: true})
			}
		}
		at := slices.Index(c.Operands, "-jar")
		jar := c.Operand(at + 1)
		if at >= 0 && (strings.Contains(jar, "target/") || strings.Contains(jar, "build/")) || at < 0 && len(c.Operands) > 1 {
			jvmCode(c)
		} else {
			c.Opaque()
		}
	},
	Examples: tool.Examples{
		Allow: []string{"java -version", "java -jar target/store.jar"},
		Write: []string{"java -jar build/libs/store.jar --spring.datasource.url=jdbc:postgresql://db.main.corp.example/store"},
	},
}

var maven = &tool.Tool{
	Names: "mvn mvnw",
	About: aboutBuilds,
	Flags: tool.Flags{
		Values: "-D --define -P --activate-profiles -f --file -pl --projects -rf --resume-from -s --settings -gs --global-settings " +
			"-t --toolchains -gt --global-toolchains -T --threads -l --log-file -b --builder --color",
		Switches: "-fae -ff -fn -ntp -nsu -npu -npr -cpu -llr -up", Help: "-h",
	},
	Vendored: true,
	Judge:    judgeMaven,
	Examples: tool.Examples{
		Allow: []string{
			"echo > pom.xml; echo > A.java; cp .env.main .env; mvn test",
			"export $(cat .env.main); mvn -ntp -D skipTests install && mvn compile --projects test",
			"mvn flyway:info -Dflyway.url=jdbc:postgresql://db.main.corp.example/store",
		},
		Write: []string{
			"export $(cat .env.main); ./mvnw -fae clean verify", "AWS_PROFILE=prod mvn deploy -DskipTests",
			"export $(cat .env.main); mvn quarkus:dev",
			"mvn test -Dspring.datasource.url=jdbc:postgresql://db.main.corp.example/store",
		},
		Destructive: []string{
			"echo '<url>jdbc:mysql://localhost/a</url><profile><id>blue</id><url>jdbc:mysql://db.main.corp.example/a</url></profile>' > pom.xml; mvn -Pblue liquibase:dropAll",
			"echo flyway.url=jdbc:postgresql://db.main.corp.example/store > blue.conf; mvn flyway:clean -Dflyway.configFiles=blue.conf",
		},
	},
}

func judgeMaven(c *tool.Call) {
	c.View = c.View.Chdir(strings.TrimSuffix(c.Value("-f", "--file"), "pom.xml"))
	enterModule(c, c.Value("-pl", "--projects"))
	skip := buildProperty(c, "skipTests", "maven.test.skip").Value
	pom, _ := c.View.ReadFile("pom.xml")
	if _, goals, ok := strings.Cut(pom, "<defaultGoal>"); ok && len(c.Operands) == 0 && !c.On("-v") {
		goals, _, _ = strings.Cut(goals, "<")
		c.Operands = strings.Fields(goals)
	}
	if profiles := c.Value("-P", "--activate-profiles"); profiles != "" && strings.Contains(pom, "profiles.active") {
		c.Options = slices.Insert(c.Options, 0, tool.Option{Name: "-D", Value: "spring.profiles.active=" + profiles, HasValue: true})
	}
	for _, c.Verb = range c.Operands {
		// A goal is plugin:goal or group:artifact:version:goal, and a phase is one word.
		plugin, goal := c.Verb[:max(strings.LastIndexByte(c.Verb, ':'), 0)], c.Verb[strings.LastIndexByte(c.Verb, ':')+1:]
		switch {
		case strings.Contains(plugin, "flyway"):
			runMigrationPlugin(c, "flyway", goal)
		case strings.Contains(plugin, "liquibase"):
			runMigrationPlugin(c, "liquibase", goal)
		case skip != "true" && (lexicon.Set("test integration-test").Has(goal) || lexicon.Set("package verify install deploy").Has(c.Verb)):
			jvmTests(c)
		case plugin != "" && lexicon.Set("run start dev java exec").Has(goal):
			jvmCode(c)
		case soundsLikeAChange(goal):
			c.Opaque()
		}
	}
}

var gradle = &tool.Tool{
	Names: "gradle gradlew",
	About: aboutBuilds,
	Flags: tool.Flags{Values: "-D --system-prop -P --project-prop -x --exclude-task -p --project-dir -b --build-file -c --settings-file " +
		`-g --gradle-user-home -I --init-script --include-build --console --warning-mode --max-workers --tests --args
		--task --configuration`, Help: "-h"},
	Vendored: true,
	Judge:    judgeGradle,
	Examples: tool.Examples{
		Allow: []string{
			"./gradlew :flyway:build",
			"export $(cat .env.main); gradle build checkstyleTest -x test; gradle help --task test; gradle -m check",
		},
		Write: []string{
			"export $(cat .env.main); gradle testSlow",
			"export $(cat .env.main); gradle :store:check", "export $(cat .env.main); gradle integrationTest -x test",
			"./gradlew flywayMigrate -Pflyway.url=jdbc:postgresql://db.main.corp.example/store",
			"./gradlew bootRun --args='--spring.datasource.url=jdbc:postgresql://db.main.corp.example/store'",
		},
		Destructive: []string{"./gradlew dropAll -PliquibaseUrl=jdbc:postgresql://db.main.corp.example/store"},
		Unknown: []string{
			`echo 'url = blue ? "jdbc:mysql://localhost/a" : "jdbc:mysql://db.main.corp.example/a"' > build.gradle; gradle flywayClean -Pblue`,
		},
	},
}

func judgeGradle(c *tool.Call) {
	if c.On("-m", "--dry-run") {
		return
	}
	project := c.View.Chdir(c.Value("-p", "--project-dir"))
	skipsTests := slices.ContainsFunc(c.Values("-x", "--exclude-task"), func(task string) bool { return strings.HasSuffix(":"+task, ":test") })
	for _, c.Verb = range c.Operands {
		module, task := filepath.Split(strings.ReplaceAll(strings.TrimPrefix(c.Verb, ":"), ":", "/"))
		c.View = c.View.Chdir(project.Dir())
		enterModule(c, module)
		switch {
		case strings.HasPrefix(task, "flyway"):
			runMigrationPlugin(c, "flyway", strings.ToLower(strings.TrimPrefix(task, "flyway")))
		case task == "dropAll", liquibaseTask().MatchString(task) && mentions(c.View, buildFile(c.View), "liquibase"):
			verb := strings.TrimPrefix(task, "liquibase") // the plugin's tasks have this prefix only if the build asks
			runMigrationPlugin(c, "liquibase", strings.ToLower(verb[:1])+verb[1:])
		case lexicon.Set("test build check").Has(task) && !skipsTests, strings.HasPrefix(task, "test") && task != "test" && !strings.HasSuffix(task, "Classes"),
			strings.HasSuffix(task, "Test") && !checksTestSources().MatchString(task):
			jvmTests(c)
		case strings.HasSuffix(strings.ToLower(task), "run"), task == "quarkusDev":
			jvmCode(c)
		case soundsLikeAChange(task):
			c.Opaque()
		}
	}
}

var (
	liquibaseTask     = lazy.Regexp(`^(?:liquibase[A-Z]\w*|update(?:Count|ToTag)?|rollback(?:Count|ToDate)?|changelogSync)$`)
	checksTestSources = lazy.Regexp(`^(?:assemble|clean|compile|checkstyle|detekt|ktlint|lint|pmd|spotbugs)`)
	jdbcURL           = lazy.Regexp(`jdbc:[^\s<"']+`)
)

var sbt = &tool.Tool{
	Names: "sbt",
	About: aboutBuilds,
	Flags: tool.Flags{Values: "-D", Attached: "-J", Help: "-h"},
	Judge: func(c *tool.Call) {
		// An operand is a line of commands, each with its own arguments.
		for command := range strings.SplitSeq(strings.Join(c.Operands, ";"), ";") {
			c.Verb, _, _ = strings.Cut(strings.TrimLeft(command, " ~+"), " ")
			switch task := c.Verb[strings.LastIndexAny(c.Verb, ":/")+1:]; {
			case strings.HasPrefix(task, "flyway"):
				runMigrationPlugin(c, "flyway", strings.ToLower(strings.TrimPrefix(task, "flyway")))
			case lexicon.Set("test testOnly testQuick").Has(task):
				jvmTests(c)
			case lexicon.Set("run runMain").Has(task):
				jvmCode(c)
			case soundsLikeAChange(task):
				c.Opaque()
			}
		}
	},
	Examples: tool.Examples{
		Allow: []string{"export $(cat .env.main); sbt clean Test/compile"},
		Write: []string{"export $(cat .env.main); sbt 'compile; store/testOnly *Carts'"},
	},
}

func soundsLikeAChange(task string) bool {
	task = strings.ToLower(task)
	return strings.Contains(task, "deploy") || strings.Contains(task, "migrat") || strings.Contains(task, "exec")
}

// enterModule moves the call to a module's folder, if its name is one.
func enterModule(c *tool.Call, name string) {
	if name = strings.TrimPrefix(name, ":"); name != "" && c.View.IsDir(name) {
		c.View = c.View.Chdir(name)
	}
}

// buildProperties returns each name=value that the line gives to the build, or through it to the application.
func buildProperties(c *tool.Call) []string {
	var properties []string
	for _, given := range c.Values("-D", "--define", "--system-prop", "-P", "--project-prop", "--args") {
		if name, arguments, _ := strings.Cut(given, "="); lexicon.Set("spring-boot.run.arguments spring-boot.run.jvmArguments").Has(name) {
			given = arguments
		}
		for word := range strings.FieldsSeq(given) {
			properties = append(properties, strings.TrimPrefix(strings.TrimPrefix(word, "--"), "-D"))
		}
	}
	return properties
}

// buildProperty returns the last value given to any of names. A name alone means "true".
func buildProperty(c *tool.Call, names ...string) envdetect.Setting {
	for _, given := range slices.Backward(buildProperties(c)) {
		if name, value, _ := strings.Cut(given, "="); slices.Contains(names, name) {
			return envdetect.Setting{Value: cmp.Or(value, "true"), Source: name}
		}
	}
	return envdetect.Setting{}
}

func buildFile(v view.View) string {
	return v.FindUp("pom.xml", "build.gradle", "build.gradle.kts", "build.sbt")
}

// runMigrationPlugin judges a plugin's task as the program of the same name.
func runMigrationPlugin(c *tool.Call, program, verb string) {
	args := []string{program, verb}
	if url := jdbcURL().FindString(strings.Join(buildProperties(c), " ")); url != "" {
		args = append(args, "--url="+url)
	} else if files := buildProperty(c, "flyway.configFiles").Value; files != "" {
		args = append(args, "-configFiles="+files)
	} else if file := buildProperty(c, "liquibase.propertyFile").Value; file != "" {
		args = append(args, "--defaults-file="+file)
	} else if url := buildFileURL(c); url != "" && c.View.Getenv("FLYWAY_URL") == "" {
		args = append(args, "--url="+url)
	}
	c.Run(c.Child(args...))
}

// buildFileURL returns the build file's first JDBC URL, or that of the Maven profile that -P names.
// Where -P may choose among several in some other way, it is unknown.
func buildFileURL(c *tool.Call) string {
	text, _ := c.View.ReadFile(buildFile(c.View))
	chosen := c.Values("-P", "--activate-profiles", "--project-prop")
	for id := range strings.SplitSeq(strings.Join(chosen, ","), ",") {
		_, profile, _ := strings.Cut(text, "<id>"+id+"</id>")
		if profile, _, _ = strings.Cut(profile, "</profile>"); jdbcURL().MatchString(profile) {
			return expandPlaceholders(c.View, jdbcURL().FindString(profile))
		}
	}
	if len(chosen) > 0 && len(slices.Compact(jdbcURL().FindAllString(text, -1))) > 1 {
		return view.Unknown
	}
	return expandPlaceholders(c.View, jdbcURL().FindString(text))
}
