package ingot.fleet;

import static ingot.fleet.harness.Repo.assertHosts;
import static ingot.fleet.harness.Repo.assertOneProblem;
import static ingot.fleet.harness.Repo.fleet;
import static ingot.fleet.harness.Repo.host;
import static ingot.fleet.harness.Repo.profile;
import static ingot.fleet.harness.Repo.small;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class UserDataTest {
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
        return UserData.render(state.profileOf(host), host);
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
    void noTemplateRendersNothing() {
        assertNull(render(small().read(), "n1"));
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
                arguments("packages: [a]", 1, "first line"),
                arguments("#cloud-config\n- a", 1, "mapping"),
                arguments("#cloud-config\na: 1\na: 2", 3, "already on line 2"),
                arguments("#cloud-config\na: 1\n---\nb: 2", 3, "second document"),
                arguments("#!/bin/sh\n\n{{ nmae }}", 3, "did you mean 'name'?"),
                arguments("#!/bin/sh\n{{name.class}}", 2, "unknown variable"),
                arguments("#!/bin/sh\n{{> /etc/passwd}}", 2, "include"),
                arguments("#!/bin/sh\n{{#rack}}", 1, "Mustache"),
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
