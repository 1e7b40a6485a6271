package ingot.fleet.read;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import ingot.fleet.DesiredState;
import ingot.fleet.harness.Repo;
import ingot.fleet.source.OutsideFiles;
import ingot.fleet.source.SourceFile;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ParseCacheTest {
    private final ParseCache cache = new ParseCache();

    private DesiredState read(Repo repo) {
        return FleetReader.read(repo.files, OutsideFiles.NONE, cache);
    }

    @Test
    void eachRevisionReadsAsItDoesAfresh() {
        Repo repo = Repo.small();
        String[][] changes = {
            {"n3.yaml", Repo.host(3)},
            // A clash is an error in the unchanged file too, and must go away when the other file is corrected.
            {"n3.yaml", Repo.host(1).replace("n1", "n3")},
            {"n3.yaml", Repo.host(3)},
            {"fleet.yaml", Repo.fleet("hostDefaults: {power: off}")},
            {"debian.yaml", "kind: [Profile"},
            {"debian.yaml", Repo.profile("")},
            {"n1.yaml", Repo.host(1, "reinstal: 1")},
            {"n2.yaml", Repo.host(2, "reinstall: 1")}
        };
        for (String[] change : changes)
            assertEquals(repo.with(change[0], change[1]).read(), read(repo), change[1]);
    }

    @Test
    void anUnchangedFileIsNotReadAgainUnlessItHasBecomeALink() {
        Repo repo = Repo.small();
        SourceFile first = repo.files.get("n1.yaml");
        DesiredState before = read(repo);
        assertEquals(before, read(repo.with("n1.yaml", new SameId(first.id(), first.size(), false))));

        DesiredState linked = read(repo.with("n1.yaml", new SameId(first.id(), first.size(), true)));
        assertEquals(Set.of("n2"), linked.hosts().keySet());
        assertFalse(linked.problems().isEmpty());
    }

    private record SameId(String id, long size, boolean link) implements SourceFile {
        @Override
        public byte[] bytes() {
            throw new AssertionError("the file was read");
        }
    }
}
