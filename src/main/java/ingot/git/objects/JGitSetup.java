package ingot.git.objects;

import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.eclipse.jgit.internal.util.CleanupService;
import org.eclipse.jgit.lib.StoredConfig;
import org.eclipse.jgit.util.SystemReader;
import org.jspecify.annotations.Nullable;

/** Cuts JGit off from the machine's and the user's configuration. JGit only allows this for the whole process. */
public final class JGitSetup extends SystemReader.Delegate {
    private static final SystemReader SYSTEM = SystemReader.getInstance();

    /** They log each failure that they also throw, with the URL. Held here, or their level is collected with them. */
    private static final List<Logger> LIBRARIES =
            List.of(Logger.getLogger("org.eclipse.jgit"), Logger.getLogger("org.apache.sshd"));

    private static boolean installed;

    private final StoredConfig config = new FixedConfig();

    private JGitSetup() {
        super(SYSTEM);
    }

    public static synchronized void install() {
        if (installed) return;
        installed = true;
        LIBRARIES.forEach(library -> library.setLevel(Level.OFF));
        SystemReader.setInstance(new JGitSetup());
        // Takes the place of a shutdown hook that removes lock files still in use. An update that
        // loses its lock file that way deletes its ref.
        var unused = new CleanupService();
    }

    @Override
    public StoredConfig getUserConfig() {
        return config;
    }

    @Override
    public StoredConfig getSystemConfig() {
        return config;
    }

    @Override
    public StoredConfig getJGitConfig() {
        return config;
    }

    @Override
    public @Nullable String getenv(String variable) {
        return variable.startsWith("GIT_") ? null : super.getenv(variable);
    }

    /** The real one costs a DNS query, and would only reach a reflog. */
    @Override
    public String getHostname() {
        return "localhost";
    }

    private static final class FixedConfig extends StoredConfig {
        FixedConfig() {
            setBoolean("core", null, "fsyncRefFiles", true);
            setBoolean("fetch", null, "autogc", false);
            // For a remote on this machine, where JGit is the server too. In the background a collection
            // leaves a lock when killed, and packs that it spares for being young would set off the next.
            setBoolean("gc", null, "autoDetach", false);
            setBoolean("gc", null, "packRefs", false);
            setInt("gc", null, "autoPackLimit", 100);
            setString("gc", null, "prunePackExpire", "now");
        }

        /** JGit spends seconds measuring each file system for which it finds no timer resolution here. */
        @Override
        public @Nullable String getString(String section, @Nullable String subsection, String name) {
            return section.equals("filesystem") ? "10 milliseconds" : super.getString(section, subsection, name);
        }

        @Override
        public void load() {}

        @Override
        public void save() {}
    }
}
