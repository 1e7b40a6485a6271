package ingot.fleet.read;

import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.fleet.DesiredState;
import ingot.fleet.Problem;
import ingot.fleet.harness.Repo;
import ingot.fleet.source.SourceFiles;
import ingot.harness.Fuzz;
import ingot.harness.Noise;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FleetFuzzTest {
    private static final Path EXAMPLE = Path.of("example-repo");
    private static final List<String> WORDS = List.of(
            "&a ",
            "*a",
            "<<: ",
            "!!binary ",
            "!x ",
            "[",
            "]",
            "{",
            "}",
            "- ",
            "? ",
            "|\n",
            ">-\n",
            "#",
            "~",
            "[]",
            "{}",
            "\n---\n",
            "\n...\n",
            "%YAML 1.1\n",
            "\"\\U",
            "{{",
            "}}",
            "{{#",
            "../",
            "0.0.0.0/0",
            "255.255.255.255/32",
            "0s",
            "9999999999h",
            "101%",
            "[::1]",
            "ipmi://",
            "file:///",
            "Host",
            "Fleet",
            "Exclusion",
            "null");

    @Test
    void anyRepositoryGivesADesiredStateWhoseProblemsArePlainAndHaveAPlace() throws IOException {
        Map<String, String> example = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(EXAMPLE)) {
            for (Path file : paths.filter(Files::isRegularFile).toList())
                example.put(EXAMPLE.relativize(file).toString(), Files.readString(file));
        }
        example.keySet().removeIf(path -> path.startsWith(".") || path.endsWith(".md"));
        // The manual has the fields and kinds that the example lacks.
        List<String> manual = Pattern.compile("(?s)```yaml\n(apiVersion: ingot/v1.*?)```")
                .matcher(Files.readString(Path.of("docs/reference/repository.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
        List<String> paths = List.copyOf(example.keySet());

        Fuzz.run("fleet YAML", 300, random -> {
            var repo = new Repo();
            example.forEach(repo::with);
            String path = Noise.oneOf(random, paths);
            String text = random.nextInt(3) == 0 ? Noise.oneOf(random, manual) : example.get(path);
            // Comments are removed, or most of the mutations would fall into them.
            String code = text.replaceAll("(?m)(^| +)# .*", "");
            if (random.nextInt(8) > 0) repo.with(path, Noise.mutate(random, code, WORDS));
            else
                repo.with(
                        path,
                        SourceFiles.of(Noise.mutate(random, Buffer.buffer(code)).getBytes()));

            DesiredState state = repo.read();
            for (Problem problem : state.problems()) {
                assertTrue(repo.files.containsKey(problem.file()) && problem.line() > 0, problem::toString);
                assertTrue(problem.message().chars().noneMatch(Character::isISOControl), problem::toString);
            }
            assertTrue(Collections.disjoint(
                    state.hosts().keySet(), state.invalidHosts().keySet()));
            return state.problems().isEmpty();
        });
    }
}
