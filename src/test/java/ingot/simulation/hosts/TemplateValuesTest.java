package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.decide.plan.Plan;
import ingot.simulation.story.HostScene;
import ingot.simulation.world.Terms;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.HostRecord;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Shows what a template's variables and secrets do to installed hosts. */
class TemplateValuesTest extends HostScene {
    private void secret(String key, String value) {
        world.secrets.put("app", Map.of(key, value));
        world.settle();
    }

    @Test
    void aMissingSecretBlocksOnlyTheHostThatNeedsIt() {
        person.terms.userData = "#!/bin/sh\n{{#vars.db}}token={{secrets.app.token}}{{/vars.db}}\n";
        declare(2, wish -> wish.vars = wish.bmcOf == 0 ? "db: true" : "");

        assertPhase(Phase.BLOCKED);
        assertEquals(Reason.SECRET_MISSING, status().reason());
        assertTrue(status().message().contains("needs secrets.app.token"), status().message());
        assertEquals(List.of(), server.commands);
        assertEquals(Phase.READY, world.status("host-1").phase());

        secret("other", "a");
        assertTrue(status().message().endsWith("The secret 'app' has no key 'token'."), status().message());
        secret("token", "\uFFFD");
        assertTrue(status().message().contains("not UTF-8 text"), status().message());
        secret("token", "a");
        assertPhase(Phase.READY);
    }

    @Test
    void aRunningHostIsNotStoppedForAnInstallThatLacksItsSecret() {
        person.terms.userData = Terms.WITH_SECRET;
        world.secrets.put("app", Map.of("token", "a"));
        declare(wish -> {});
        server.commands.clear();
        secret("other", "a");
        assertPhase(Phase.READY);

        declare(wish -> wish.reinstall++);

        assertEquals(Reason.SECRET_MISSING, status().reason());
        assertEquals(List.of(), server.commands);
    }

    @Test
    void neitherANewSecretNorAnUnreadVariableChangesARollingHost() {
        person.terms.userData = Terms.WITH_SECRET;
        person.terms.rolling = true;
        world.secrets.put("app", Map.of("token", "a"));
        declare(wish -> {});
        HostRecord before = status();

        secret("token", "b");
        declare(wish -> wish.vars = "unread: 1");

        assertEquals(before, status());
        assertEquals(1, server.installs);
        assertEquals(List.of(), person.planNow().steps());
    }

    @Test
    void theRecordOfAnInstallIsTheSameWhateverTheSecret() {
        assertEquals(inputsWith("a"), inputsWith("b"));
    }

    private static List<Object> inputsWith(String token) {
        var scene = new TemplateValuesTest();
        scene.person.terms.userData = Terms.WITH_SECRET;
        scene.world.secrets.put("app", Map.of("token", token));
        scene.declare(wish -> {});
        return List.of(scene.status(), scene.world.log);
    }

    @Test
    void aVariableThatTheTemplateReadsIsAnInputOfTheInstall() {
        person.terms.userData = "#!/bin/sh\nrole={{vars.role}}\n";
        declare(wish -> wish.vars = "role: web");
        assertFalse(status().install().holdsSecrets());

        declare(wish -> wish.vars = "role: db");
        assertEquals(
                Reason.PROFILE_CHANGED, status().condition(Condition.UP_TO_DATE).reason());
        assertEquals(1, server.installs);

        person.change(terms -> terms.rolling = true);
        Plan.Step step = person.plan().steps().get(0);
        assertEquals(Plan.Verb.WIPE, step.action());
        assertTrue(step.why().startsWith("The field vars.role changed"), step.why());
    }
}
