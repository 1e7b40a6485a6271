package ingot.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The fleet's repository and an operator's clone of it, both made with the real {@code git}. */
final class Origin {
    final Path bare;
    final Path clone;

    private String seenTip = "";
    private String seenStatus = "";

    Origin(Path dir, Map<String, String> files) throws IOException, InterruptedException {
        bare = dir.resolve("fleet.git");
        clone = dir.resolve("fleet");
        git(dir, "init", "-q", "--bare", "-b", "main", "fleet.git");
        git(dir, "init", "-q", "-b", "main", "fleet");
        git(clone, "remote", "add", "origin", bare.toString());
        push(files);
    }

    private static String git(Path dir, String... arguments) throws IOException, InterruptedException {
        return Programs.run(
                dir,
                Stream.concat(
                                Stream.of("git -c user.name=bench -c user.email=bench@example.com -c gc.auto=0"
                                        .split(" ")),
                                Stream.of(arguments))
                        .toArray(String[]::new));
    }

    void pull() throws IOException, InterruptedException {
        git(clone, "pull", "-q", "--rebase");
    }

    void push(Map<String, String> files) throws IOException, InterruptedException {
        for (var file : files.entrySet()) {
            Path path = clone.resolve(file.getKey());
            Files.createDirectories(path.getParent());
            Files.writeString(path, file.getValue());
        }
        git(clone, "add", ".");
        git(clone, "commit", "-qm", "Declare");
        git(clone, "push", "-qu", "origin", "main");
    }

    String tip() throws IOException {
        return Files.readString(bare.resolve("refs/heads/main")).strip();
    }

    /**
     * Returns the text of {@code status/fleet.yaml} as it was last pushed, or an empty string before the first push.
     * The file is read only when the branch has moved, so calling this method often is cheap.
     */
    String fleetStatus() throws IOException, InterruptedException {
        String tip = tip();
        if (!tip.equals(seenTip)
                && !git(bare, "ls-tree", tip, "status/fleet.yaml").isEmpty())
            seenStatus = git(bare, "cat-file", "-p", tip + ":status/fleet.yaml");
        seenTip = tip;
        return seenStatus;
    }

    /** Returns how many files have that text, as they were last pushed. */
    long filesWith(String text) throws IOException, InterruptedException {
        // git grep fails if nothing matches, so the Fleet's own file is made to match too.
        return git(bare, "grep", "-l", "-e", text, "-e", "^kind: Fleet$", "main")
                        .lines()
                        .count()
                - 1;
    }

    boolean hasReady(int hosts) throws IOException, InterruptedException {
        return fleetStatus().contains(" Ready: " + hosts + "\n");
    }

    int commitsSince(String commit) throws IOException, InterruptedException {
        return Integer.parseInt(
                git(bare, "rev-list", "--count", commit + "..main").strip());
    }

    List<String> touchedSince(String commit) throws IOException, InterruptedException {
        return git(bare, "log", "--format=", "--name-only", commit + "..main")
                .lines()
                .distinct()
                .sorted()
                .toList();
    }
}
