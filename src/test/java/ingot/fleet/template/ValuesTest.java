package ingot.fleet.template;

import static ingot.fleet.QuotedYaml.quote;
import static ingot.fleet.harness.Repo.assertHosts;
import static ingot.fleet.harness.Repo.assertOneProblem;
import static ingot.fleet.harness.Repo.fleet;
import static ingot.fleet.harness.Repo.host;
import static ingot.fleet.harness.Repo.profile;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import ingot.decide.drift.InputDigests;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.Profile;
import ingot.fleet.SecretValues;
import ingot.fleet.harness.Repo;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.yaml.snakeyaml.Yaml;

/** A variable or a secret arrives as the text that it is, or else {@code validate} refuses the template. */
class ValuesTest {
    private static final String AWKWARD = "it's \"$HOME\" `id` $(id) \\n: #{{name}} {% x %}\n- é😀\r\n%41+ ";

    @TempDir
    Path dir;

    static Stream<String> values() {
        return Stream.of(AWKWARD, "007", "yes", "null", "", " ", "*", "a,b]", "'", "\\", "\n", "ingot7f3a9c1e_0_");
    }

    private static DesiredState read(String field, String template, String value) {
        return new Repo()
                .with("n1.yaml", host(1, "vars: {v: " + quote(value) + "}"))
                .with("debian.yaml", profile(field + ": t"))
                .with("t", template)
                .read();
    }

    /** Renders the template with the value as both the variable {@code v} and the secret {@code s.k}. */
    private static String render(String field, String template, String value) {
        DesiredState state = read(field, template, value);
        assertEquals(List.of(), state.problems());
        Host host = state.hosts().get("n1");
        Profile profile = state.profileOf(host);
        var secrets = new SecretValues(Map.of("secrets.s.k", value));
        return profile.ignition() != null
                ? new IgnitionTemplate(profile.ignition()).render(host, secrets)
                : new UserData(profile.userData())
                        .render(host, secrets)
                        .parts()
                        .get(0)
                        .text();
    }

    /** A revert is recognised by this digest, so it must tell two values of a Profile's variable apart. */
    @Test
    void theVariablesOfAProfileArePartOfItsDigest() {
        List<String> digests = Stream.of("a", "b", "a")
                .map(value -> new Repo()
                        .with("debian.yaml", profile("vars: {v: " + value + "}"))
                        .read())
                .map(state -> InputDigests.ofProfile(state.profiles().get("debian")))
                .toList();
        assertNotEquals(digests.get(0), digests.get(1));
        assertEquals(digests.get(0), digests.get(2));
    }

    private String run(String shell, String script) throws IOException {
        Path file = Files.writeString(dir.resolve("script"), script);
        Process process = new ProcessBuilder(shell, file.toString())
                .directory(dir.toFile())
                .redirectErrorStream(true)
                .start();
        process.getOutputStream().close();
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("values")
    void inEveryKindOfYamlScalar(String value) {
        String template = """
                #cloud-config
                😀: 0644 # {{secrets.s.k}}
                plain: {{vars.v}}
                single: &a 'it''s {{secrets.s.k}}'
                double: "\\t{{vars.v}}"
                flow: [{{vars.v}}, {k: {{secrets.s.k}} }, *a]
                literal: | # A comment.
                  1: {{secrets.s.k}}
                    2

                folded: >-
                  a
                  {{vars.v}}""";
        assertEquals(
                Map.of(
                        "😀", 420,
                        "plain", value,
                        "single", "it's " + value,
                        "double", "\t" + value,
                        "flow", List.of(value, Map.of("k", value), "it's " + value),
                        "literal", "1: " + value + "\n  2\n",
                        "folded", "a " + value),
                new Yaml().load(render("userData", template, value)));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("values")
    void inAScriptWithOrWithoutQuotes(String value) throws IOException {
        String template = """
                #!/bin/sh
                # It's not {{secrets.s.k}}.
                a={{secrets.s.k}} b=\\' c=a#b
                printf '[%s]' {{vars.v}} 'x{{secrets.s.k}}' "${none:-y}$(echo z)\\"{{vars.v}}" \\
                    "$a"
                cat <<END
                $a
                END
                """;
        for (String shell : List.of("dash", "bash"))
            assertEquals(
                    "[%1$s][x%1$s][yz\"%1$s][%1$s]%1$s\n".formatted(value),
                    run(shell, render("userData", template, value)));
    }

    @Test
    void inCommandsAndInScriptsThatACloudConfigWrites() throws IOException {
        String template = """
                #cloud-config
                bootcmd: ['printf %s "{{vars.v}}"']
                runcmd:
                  - printf %s {{secrets.s.k}}
                  - [printf, "%s", "{{secrets.s.k}}"]
                  - [sudo, bash, -ec, "printf %s {{secrets.s.k}}"]
                content: |
                  #!/usr/bin/env bash
                  printf %s '{{secrets.s.k}}'
                """;
        JsonNode config = new ObjectMapper().valueToTree(new Yaml().load(render("userData", template, AWKWARD)));
        for (String script : List.of("/bootcmd/0", "/runcmd/0", "/runcmd/2/3", "/content"))
            assertEquals(AWKWARD, run("sh", config.at(script).asText()));
        assertEquals(AWKWARD, config.at("/runcmd/1/2").asText());
    }

    /** The shell itself is the judge: a script that is accepted prints the same for any value as for a plain word. */
    @Test
    void inRandomScripts() throws IOException {
        List<String> pieces = List.of(
                "'",
                "\"",
                "\\",
                " ",
                " ",
                "#",
                "a",
                "$",
                "\nprintf '[%s]' ",
                "${none:-a}",
                "${none:-",
                "}",
                "$(echo a)",
                "$(echo ",
                ")",
                "`",
                "\\\n",
                "<<E\n",
                "\nE\n",
                "{{vars.v}}",
                "{{vars.v}}");
        var random = new Random(1);
        int compared = 0;
        for (int round = 0; round < 3000; round++) {
            String template = random.ints(6, 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining("", "#!/bin/sh\nprintf '[%s]' ", "\n"));
            // A name before the tag would take in a plain word, and a command's output is split into words.
            if (!template.contains("{{")
                    || template.matches("(?s).*(\\$[\\\\\na]*a|\\$\\(echo [^a]|\\$\\(echo a[^)]).*")) continue;
            if (!read("userData", template, AWKWARD).problems().isEmpty()) continue;
            String plain = run("dash", render("userData", template, "WORD"));
            if (plain.contains(dir.toString()) || template.contains("$$")) continue;
            assertEquals(plain.replace("WORD", AWKWARD), run("dash", render("userData", template, AWKWARD)), template);
            compared++;
        }
        assertTrue(compared > 100, "compared " + compared);
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("values")
    void inAnIgnitionConfig(String value) throws IOException {
        String template = """
                {"ignition": {"version": "3.3.0"}, "storage": {"a": ["{{vars.v}}", "data:,k%3D{{secrets.s.k}}"]}}""";
        JsonNode texts =
                new ObjectMapper().readTree(render("ignition", template, value)).at("/storage/a");
        assertEquals(value, texts.get(0).asText());
        assertEquals(",k=" + value, URI.create(texts.get(1).asText()).getSchemeSpecificPart());
    }

    static Stream<Arguments> placesThatTakeOnlyAPlainValue() {
        return Stream.of(
                arguments("#!/bin/sh\ncat <<E\n%s\nE\n", 3, "at the top of the script"),
                arguments("#!/bin/sh\n{{#name}}\n{{/name}}\necho `echo %s`", 4, "at the top of the script"),
                arguments("#cloud-boothook\n#!/bin/sh\necho \\%s", 3, "at the top of the script"),
                arguments("#!/bin/sh\nsu app -c 'echo %s'", 2, "in a command for another shell"),
                arguments("#!/usr/bin/python3\nprint('%s')", 2, "write_files"),
                arguments("#include\nhttps://example.com/%s", 2, "use it in a #cloud-config"),
                arguments("## template: jinja\n#!/bin/sh\necho %s", 3, "without Jinja"),
                arguments("## template: jinja\n#cloud-config\na: {{ v1.distro }}-%s", 3, "no Jinja in it"),
                arguments("## template: jinja\n#cloud-config\n{%% set a = '%s' %%}\nb: c", 3, "no Jinja in it"));
    }

    @ParameterizedTest(name = "{index}: {2}")
    @MethodSource
    void placesThatTakeOnlyAPlainValue(String template, int line, String fix) {
        assertEquals(
                template.formatted("a.b/c").replaceAll("\\{\\{[#/]name}}\n", ""),
                render("userData", template.formatted("{{vars.v}}"), "a.b/c"));
        assertOneProblem(read("userData", template.formatted("{{vars.v}}"), "a b"), "t:" + line + ": ", fix);
        assertOneProblem(read("userData", template.formatted("{{secrets.s.k}}"), "a"), "t:" + line + ": ", fix);
    }

    @Test
    void theItemsOfRuncmdAreOneScript() {
        String template = "#cloud-config\nruncmd:\n- cat <<E\n- a={{secrets.s.k}}\n- E";
        assertOneProblem(read("userData", template, ""), "t:4: ", "here-document");
    }

    @Test
    void aValueDoesNotBecomePartOfAShellVariablesName() throws IOException {
        assertEquals("a_old\n", run("sh", render("userData", "#!/bin/sh\nb=a; echo \"$b{{vars.v}}\"", "_old")));
    }

    @Test
    void aValueWithATypeMustHaveThatType() {
        String template = "#cloud-config\nport: !!int {{vars.v}}";
        assertEquals(Map.of("port", 80), new Yaml().load(render("userData", template, "80")));
        assertOneProblem(read("userData", template, "80a"), "t:2: ", "is not of the type !!int");
    }

    @Test
    void jinjasStatementAfterABlockIsNoPartOfItAndARawBlockIsLeftAlone() {
        String template =
                "## template: jinja\n#cloud-config\n{%% if a %%}\nb: %s\n{%% endif %%}\nc: x{%% raw %%}{{ name }}{{ labels.a }}{%% endraw %%}";
        assertEquals(
                template.formatted("\"a b\\U0000000a\""),
                render("userData", template.formatted("|\n  {{secrets.s.k}}"), "a b"));
    }

    @Test
    void aTagOutsideJsonsQuotesIsRefused() {
        assertOneProblem(read("ignition", "{\n\"ignition\": {{vars.v}} }", "{}"), "t:2: ", "inside quotes");
    }

    @Test
    void theHostWinsOverTheDefaultsAndThoseOverTheProfile() {
        DesiredState state = Repo.small()
                .with("debian.yaml", profile("userData: t\nvars: {a: p, b: p, c: p, unused: p}"))
                .with("fleet.yaml", fleet("hostDefaults: {vars: {a: d, b: d, gpu: false}, labels: {x.io/zone: z}}"))
                .with("n1.yaml", host(1, "vars: {a: h}"))
                .with("n2.yaml", host(2, "vars: {c: null}"))
                .with(
                        "t",
                        "#!/bin/sh\n{{vars.a}} {{vars.b}} {{labels.x.io/zone}}\n{{vars.c}}{{#vars.gpu}}{{vars.unused}} {{secrets.s.k}}{{/vars.gpu}}")
                .read();

        assertOneProblem(state, "t:3: for the host 'n2': ", "{{vars.c}} has no value");
        assertHosts(state, Set.of("n1"), Set.of("n2"));
        Host host = state.hosts().get("n1");
        assertEquals(
                Map.of("vars.a", "h", "vars.b", "d", "vars.c", "p", "vars.gpu", "false", "labels.x.io/zone", "z"),
                host.templateValues().values());
        assertEquals(Set.of(), host.templateValues().secrets());
    }

    @Test
    void noObjectPrintsASecret() {
        DesiredState state = read("userData", "#!/bin/sh\na={{secrets.s.k}}", "");
        var secrets = new SecretValues(Map.of("secrets.s.k", "hunter2"));
        UserData.Rendered rendered = new UserData("#!/bin/sh\na={{secrets.s.k}}")
                .render(state.hosts().get("n1"), secrets);
        String printed = secrets + " " + rendered;
        assertFalse(
                printed.contains("hunter2")
                        || printed.contains(rendered.parts().get(0).base64()),
                printed);
    }

    @Test
    void aValueMustBeText() {
        assertOneProblem(read("userData", "#!/bin/sh", "\0"), "n1.yaml:11: spec.vars", "base64");
    }
}
