package ingot.git.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.git.Changes;
import ingot.git.GitException;
import ingot.git.GitStore;
import ingot.git.Snapshot;
import ingot.git.Tips;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;

/** Makes the store's asynchronous calls, and waits for them. */
public final class Calls {
    private Calls() {}

    public static <T> T await(CompletionStage<T> stage) {
        return stage.toCompletableFuture().join();
    }

    public static Tips fetch(GitStore store) {
        return await(store.remote().fetch());
    }

    public static Tips push(GitStore store, Tips base, String file, String text) {
        return await(pushing(store, base, file, text));
    }

    public static CompletionStage<Tips> pushing(GitStore store, Tips base, String file, String text) {
        return store.remote().push(base, writing(file, text), "Update the status");
    }

    public static Changes writing(String file, String text) {
        return new Changes(Map.of(file, text), Set.of());
    }

    public static Changes deleting(String file) {
        return new Changes(Map.of(), Set.of(file));
    }

    public static GitException fails(GitException.Kind kind, String saying, CompletionStage<Tips> stage) {
        var failure = assertInstanceOf(
                GitException.class,
                assertThrows(CompletionException.class, () -> await(stage)).getCause());
        assertEquals(kind, failure.kind(), failure.getMessage());
        assertTrue(failure.getMessage().contains(saying), failure.getMessage());
        return failure;
    }

    public static Map<String, String> texts(Snapshot snapshot) {
        Map<String, String> texts = new TreeMap<>();
        snapshot.files().forEach((name, file) -> texts.put(name, new String(file.bytes(), UTF_8)));
        return texts;
    }

    public static List<Path> filesIn(Path dir, String suffix) throws IOException {
        try (Stream<Path> files = Files.walk(dir)) {
            return files.filter(Files::isRegularFile)
                    .filter(file -> file.toString().endsWith(suffix))
                    .toList();
        }
    }
}
