package ingot.git.harness;

import ingot.git.GitStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** An empty remote, and a daemon's store that watches it. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
public abstract class WithOrigin {
    @TempDir
    public Path temp;

    public Origin origin;
    public Setup setup;
    private final List<GitStore> opened = new ArrayList<>();

    @BeforeEach
    void makeOrigin() throws IOException {
        origin = new Origin(temp.resolve("origin.git"));
        setup = new Setup(origin.dir.toString(), temp.resolve("data"));
    }

    @AfterEach
    void closeAll() {
        opened.forEach(GitStore::close);
        origin.close();
    }

    public GitStore start() {
        GitStore store = setup.open();
        opened.add(store);
        return store;
    }

    public GitStore restart() {
        opened.forEach(GitStore::close);
        return start();
    }
}
