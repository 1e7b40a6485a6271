package ingot.git.harness;

import static ingot.git.harness.Calls.await;
import static ingot.git.harness.Calls.fetch;
import static ingot.git.harness.Calls.push;
import static ingot.git.harness.Calls.pushing;
import static ingot.git.harness.Calls.texts;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import ingot.git.Changes;
import ingot.git.GitStore;
import ingot.git.Tips;
import ingot.git.store.GitThreads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;

/** A process that uses a store, for tests that kill it or give it a small disk. */
public final class Writer {
    private static final int PAGE = 4096;

    private Writer() {}

    public static void main(String[] arguments) throws IOException {
        Setup setup = new Setup(arguments[1], Path.of(arguments[2]));
        if (arguments[0].equals("count")) count(setup);
        else fill(setup);
    }

    public static Changes numbered(int number) {
        return new Changes(Map.of("first", "" + number, "second", "" + number), Set.of());
    }

    /** Prints each write's number once it is acknowledged, with fetches and pushes going on beside it. */
    private static void count(Setup setup) {
        GitStore store = setup.open();
        fetch(store);
        GitThreads.named("pusher")
                .newThread(() -> {
                    while (true) {
                        // An earlier kill may have left the branch locked.
                        await(pushing(
                                        store,
                                        fetch(store),
                                        "status/s",
                                        Instant.now().toString())
                                .exceptionally(error -> null));
                    }
                })
                .start();
        int number = Integer.parseInt(store.journal().load().getOrDefault("first", "0"));
        while (!System.out.checkError()) {
            await(store.journal().write(numbered(++number)));
            System.out.println(number);
        }
    }

    /** Leaves one more page free each time, so that the disk runs out at each step of a write in turn. */
    private static void fill(Setup setup) throws IOException {
        Path filler = setup.dir.resolve("filler");
        for (int free = 0; free < 6; free++) {
            Map<String, String> expected;
            try (GitStore store = setup.open()) {
                await(store.journal().write(numbered(free)));
                expected = numbered(free).written();
                Tips tips = fetch(store);
                Files.write(filler, new byte[(int) Files.getFileStore(setup.dir).getUsableSpace() - free * PAGE]);
                try {
                    await(store.journal().write(numbered(100 + free)));
                    expected = numbered(100 + free).written();
                } catch (CompletionException e) {
                    System.out.println(e.getCause().getMessage());
                }
                assertEquals(expected, store.journal().load());
                pushing(store, tips, "status/s", "full " + free)
                        .handle((pushed, error) -> error)
                        .toCompletableFuture()
                        .join();
            }
            try (GitStore store = setup.open()) {
                assertEquals(expected, store.journal().load());
                Files.write(filler, new byte[0]);
                Files.write(filler, new byte[(int) Files.getFileStore(setup.dir).getUsableSpace()]);
                assertThrows(
                        CompletionException.class, () -> await(store.journal().write(numbered(200))));
                Files.delete(filler);
                await(store.journal().write(numbered(201)));
                assertEquals(
                        "room",
                        texts(push(store, fetch(store), "status/s", "room").desired())
                                .get("status/s"));
            }
            try (GitStore store = setup.open()) {
                assertEquals(numbered(201).written(), store.journal().load());
            }
        }
    }
}
