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

    /**
     * These libraries log each failure that they also throw, with the URL. The references keep the loggers from being
     * garbage-collected, which would reset their level.
     */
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
        // Creating this service keeps JGit from adding its shutdown hook, which removes lock files that are still in
        // use. A ref update that loses its lock file that way deletes its ref.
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

    /** Returns a fixed name. Looking up the real one costs a DNS query, and only a reflog would show it. */
    @Override
    public String getHostname() {
        return "localhost";
    }

    private static final class FixedConfig extends StoredConfig {
        FixedConfig() {
            setBoolean("core", null, "fsyncRefFiles", true);
            setBoolean("fetch", null, "autogc", false);
            // These apply to a remote on this machine, where JGit is the server too. A garbage collection in the
            // background would leave a lock when the daemon is killed, and packs that it spared for being young would
            // set off the next collection.
            setBoolean("gc", null, "autoDetach", false);
            setBoolean("gc", null, "packRefs", false);
            setInt("gc", null, "autoPackLimit", 100);
            setString("gc", null, "prunePackExpire", "now");
        }

        /**
         * Answers every question about a file system's timer, since JGit would otherwise spend seconds measuring it.
         */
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
