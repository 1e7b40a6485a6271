package ingot.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import ingot.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks the variables in the deployment files. The daemon ignores a variable that belongs to no flag, so renaming a
 * flag would otherwise break these files unnoticed.
 */
class DeployedSettingsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "deploy/deb/root/etc/default/ingot",
                "deploy/deb/root/lib/systemd/system/ingot.service",
                "deploy/container/Containerfile",
                "deploy/compose/compose.yaml",
                "deploy/kubernetes/kustomization.yaml",
                "deploy/kubernetes/deployment.yaml",
                "docs/guide/first-rack.md",
                "docs/guide/install.md"
            })
    void everyVariableStandsForAFlag(Path file) throws IOException {
        Set<String> known = Stream.of("serve", "diag")
                .map(Main.commandLine().getSubcommands()::get)
                .flatMap(command -> command.getCommandSpec().options().stream())
                .map(EnvironmentDefaults::variable)
                .collect(toSet());
        List<String> named = Pattern.compile("INGOT_[A-Z_]+")
                .matcher(Files.readString(file))
                .results()
                .map(MatchResult::group)
                .filter(name -> !name.equals("INGOT_JAVA_OPTS"))
                .toList();

        assertFalse(named.isEmpty());
        assertEquals(
                List.of(), named.stream().filter(name -> !known.contains(name)).toList());
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "a new installation, '', '', packaged",
        "an upgrade from 0.1.0, data/key, '', ''",
        "a key that was copied to the new place, data/key packaged, '', packaged",
        "a key that the settings name, data/key packaged, mine, mine"
    })
    void theServiceKeepsANewKeyOutOfTheDataDirectoryAndGoesOnWithAnOldOne(
            String situation, String files, String setting, String expected, @TempDir Path dir) throws Exception {
        Files.createDirectory(dir.resolve("data"));
        for (String file : files.split(" ", -1)) if (!file.isEmpty()) Files.createFile(dir.resolve(file));
        String script = Path.of("deploy/deb/root/usr/share/ingot/serve")
                .toAbsolutePath()
                .toString();
        var command = new ProcessBuilder(script, "packaged", "printenv", "INGOT_KEY").directory(dir.toFile());
        command.environment().putAll(Map.of("INGOT_DATA_DIR", "data", "INGOT_KEY", setting));

        assertEquals(
                expected + "\n", new String(command.start().getInputStream().readAllBytes(), UTF_8));
    }

    @Test
    void inThePodKubeconfigAsksTheDaemon() throws IOException {
        JsonNode container = new YAMLMapper()
                .readTree(Path.of("deploy/kubernetes/deployment.yaml").toFile())
                .at("/spec/template/spec/containers/0");
        List<String> arguments = new ArrayList<>();
        container.path("args").forEach(each -> arguments.add(each.asText()));
        arguments.addAll(List.of("--repo=repo", "--data-dir=data"));

        var serve =
                Main.commandLine().parseArgs(arguments.toArray(String[]::new)).subcommand();

        assertEquals(Path.of("/etc/ingot/key"), serve.matchedOptionValue("--key", Path.of("")));
        assertFalse(container.path("env").findValuesAsText("name").contains("INGOT_KEY"));
    }
}
