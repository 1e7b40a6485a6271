package ingot.fleet.template;

import static ingot.fleet.harness.Repo.assertHosts;
import static ingot.fleet.harness.Repo.assertOneProblem;
import static ingot.fleet.harness.Repo.fleet;
import static ingot.fleet.harness.Repo.host;
import static ingot.fleet.harness.Repo.profile;
import static ingot.fleet.harness.Repo.small;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.SecretValues;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class UserDataTest {
    private static final String MIME = "Content-Type: multipart/mixed; boundary=b\n\n";

    private static DesiredState read(String template) {
        return small().with("debian.yaml", profile("userData: u.yaml"))
                .with("u.yaml", template)
                .with(
                        "fleet.yaml",
                        fleet(
                                "networks: [{cidr: 192.0.2.0/24, gateway: 192.0.2.1, dns: [192.0.2.2, 192.0.2.3], domain: lab}]"))
                .with("n1.yaml", host(1, "rack: r1\naddress: 192.0.2.9"))
                .read();
    }

    private static String render(DesiredState state, String name) {
        assertEquals(List.of(), state.problems());
        Host host = state.hosts().get(name);
        return new UserData(state.profileOf(host).userData())
                .render(host, SecretValues.NONE)
                .parts()
                .get(0)
                .text();
    }

    @Test
    void rendersWhatEachHostHas() {
        DesiredState state =
                read("\uFEFF#!/bin/sh\r\n{{name}} {{mac}} {{profile}} ${x}{{^rack}} none{{/rack}}{{#address}}"
                        + " {{rack}} {{address}}/{{prefixLength}} {{gateway}} {{domain}} [{{dns}}]{{/address}}");
        assertEquals(
                "#!/bin/sh\nn1 52:54:00:00:00:01 debian ${x} r1 192.0.2.9/24 192.0.2.1 lab [192.0.2.2, 192.0.2.3]",
                render(state, "n1"));
        assertEquals("#!/bin/sh\nn2 52:54:00:00:00:02 debian ${x} none", render(state, "n2"));
    }

    @Test
    void otherDelimitersKeepBracesAsText() {
        assertEquals("#!/bin/sh\n{{.Id}} n1", render(read("#!/bin/sh\n{{=<% %>=}}{{.Id}} <%name%>"), "n1"));
    }

    @Test
    void jinjaKeepsItsOwnTags() {
        String jinja = "## template: jinja\n#!/bin/sh\n{%% for dns in a %%}{{ dns }}{%% endfor %%} {{ v1.distro }} %s";
        assertEquals(
                jinja.formatted("n1 r1"), render(read(jinja.formatted("{{ name }}{{#rack}} {{rack}}{{/rack}}")), "n1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"scripts-per-boot", "[scripts_per_boot, always]", "{name: cc_scripts_per_boot}"})
    void aListOfFinalModulesMayKeepTheCallHome(String module) {
        assertEquals(
                List.of(),
                read("#cloud-config\ncloud_final_modules: [a, " + module + "]").problems());
    }

    @Test
    void aTemplateThatFailsForOneHostFreezesThatHost() {
        Map.of(
                        "#cloud-config\na: {{rack}}\n", "{{rack}} has no value",
                        "#cloud-config\na: b{{^rack}}: c{{/rack}}\n", "not valid YAML")
                .forEach((template, message) -> {
                    assertOneProblem(read(template), "u.yaml:2: for the host 'n2': ", message);
                    assertHosts(read(template), Set.of("n1"), Set.of("n2"));
                });
    }

    static Stream<Arguments> badTemplates() {
        return Stream.of(
                arguments("", 1, "first line"),
                arguments("packages: [a]", 1, "first line"),
                arguments("#cloud-config\n- a", 1, "mapping"),
                arguments("#cloud-config\na: 1\na: 2", 3, "already on line 2"),
                arguments("#cloud-config\na: 1\n---\nb: 2", 3, "second document"),
                arguments("#!/bin/sh\n\n{{ nmae }}", 3, "did you mean 'name'?"),
                arguments("#!/bin/sh\n{{name.class}}", 2, "unknown variable"),
                arguments("#!/bin/sh\n{{> /etc/passwd}}", 2, "include"),
                arguments("#!/bin/sh\n{{#rack}}", 1, "Mustache"),
                arguments("\n#cloud-config\n\ncloud_final_modules: [[scripts-user, always]]", 4, "cloud_final_modules"),
                arguments("#cloud-config\ncloud_final_modules: [[scripts-per-boot, once]]", 2, "never calls ingot"),
                arguments("## template: jinja\n#cloud-config\ncloud_final_modules:\na: {{ b }}", 3, "never calls"),
                arguments(
                        "#cloud-config-archive\n- type: text/cloud-config\n  content: |\n    a: 1\n    a: 2",
                        5,
                        "already"),
                arguments("#cloud-config-archive\n- \"a: 1\\n\\nb: {{nmae}}\"", 2, "on line 3 of a part's own text"),
                arguments("## template: jinja\n#cloud-config\na: 1\na: 2\ncloud_final_modules: []", 5, "never calls"),
                arguments("#cloud-config-archive\na: b", 1, "YAML list"),
                arguments("#cloud-config-archive\n- content: !!binary AAAA", 2, "binary"),
                arguments("#cloud-config-archive\n- {content: a, type: 'a b'}", 2, "MIME type"),
                arguments("#cloud-config-archive\n" + "- '#!/bin/sh'\n".repeat(101), 1, "100 parts"),
                arguments(MIME + "--b\nContent-Type: text/plain\n\n#!/bin/sh\n{{nmae}}\n--b--\n", 7, "did you mean"),
                arguments(MIME + "--b\nContent-Type: text/plain\n\npackages: [a]\n--b--\n", 6, "would ignore"),
                arguments(MIME + "--other\nContent-Type: text/plain\n\n#!/bin/sh\n--other--\n", 1, "boundary"),
                arguments("## template: jinja\npackages: [a]", 1, "would ignore"),
                arguments("## template: jinja\n#!/bin/sh\n{{ vars.a | upper }}", 3, "doesn't know ingot's vars"),
                arguments("#!/bin/sh\n\n{{vars.a}}", 3, "declare it in spec.vars"),
                arguments("#!/bin/sh\n{{secret.a.b}}", 2, "did you mean 'secrets.a.b'?"),
                arguments("#!/bin/sh\n{{secrets.a}}", 2, "secrets.NAME.KEY"),
                arguments("#!/bin/sh\n{{#secrets.a.b}}{{/secrets.a.b}}", 2, "can't depend on a secret"),
                arguments("#!/bin/sh\n" + "a={{secrets.a.b}}\n".repeat(1001), 1, "1000 values"),
                arguments("#!/bin/sh\n" + "{{#mac}}".repeat(15_000) + "{{/mac}}".repeat(15_000), 1, "sections"));
    }

    @ParameterizedTest(name = "{index}: {2}")
    @MethodSource("badTemplates")
    void aBadTemplateFreezesAllItsUsers(String template, int line, String message) {
        DesiredState state = read(template);
        assertHosts(state, Set.of(), Set.of("n1", "n2"));
        String problem = state.invalidHosts().get("n1").toString();
        assertTrue(problem.startsWith("u.yaml:" + line + ": ") && problem.contains(message), problem);
    }

    @Test
    void namingTheFleetAsATemplateDoesNotHideIt() {
        DesiredState state = small().with("debian.yaml", profile("userData: fleet.yaml"))
                .with("fleet.yaml", fleet("retries: 7"))
                .read();
        assertEquals(7, state.policy().retries());
        assertOneProblem(state, "fleet.yaml:1: ", "first line");
    }
}
