package ingot.reconcile.secrets;

import ingot.fleet.GitSecret;
import ingot.secrets.Decrypter;
import ingot.secrets.Secrets;
import ingot.status.Text;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The secrets in use, as they were at the last poll. A secret under {@code --secrets-dir} wins over one in the
 * repository.
 */
public final class SecretCache {
    private final Secrets local;
    private final GitSecrets git;
    private final Consumer<String> notice;
    private final Map<String, Secrets.Lookup> logins = new HashMap<>();
    private final Map<String, Secrets.Contents> contents = new HashMap<>();
    private final Set<String> shadowed = new HashSet<>();

    public SecretCache(Secrets local, Decrypter key, Consumer<String> notice) {
        this.local = local;
        this.git = new GitSecrets(key);
        this.notice = notice;
    }

    /**
     * Takes on the Secrets of a new revision. This must come before any host's decision, or a BMC could be offered the
     * last revision's password.
     */
    public void follow(List<GitSecret> secrets) {
        git.follow(secrets);
        logins.clear();
        contents.clear();
    }

    public Secrets.Lookup credentials(String name) {
        return logins.computeIfAbsent(name, this::readLogin);
    }

    public Secrets.Contents contents(String name) {
        return contents.computeIfAbsent(name, this::readContents);
    }

    /** Reads every secret again, and returns whether any has changed. */
    public boolean refresh() {
        List<Object> before = List.of(Map.copyOf(logins), Map.copyOf(contents));
        logins.replaceAll((name, known) -> readLogin(name));
        contents.replaceAll((name, known) -> readContents(name));
        return !before.equals(List.of(logins, contents));
    }

    private Secrets.Lookup readLogin(String name) {
        if (fromGit(name)) return git.credentials(name);
        Secrets.Lookup found = local.credentials(name);
        return found instanceof Secrets.Lookup.Missing missing
                ? new Secrets.Lookup.Missing(explain(name, missing.detail()))
                : found;
    }

    private Secrets.Contents readContents(String name) {
        if (fromGit(name)) return git.contents(name);
        Secrets.Contents found = local.contents(name);
        return found.missing() == null ? found : new Secrets.Contents(Map.of(), explain(name, found.missing()));
    }

    private String explain(String name, String missing) {
        if (!local.has(name)) return missing + git.suspects();
        return git.has(name) ? missing + " That folder hides the Secret in " + git.files(name) + "." : missing;
    }

    private boolean fromGit(String name) {
        boolean both = git.has(name) && local.has(name);
        if (!both) shadowed.remove(name);
        else if (shadowed.add(name))
            notice.accept(Text.plain("The secret '%s' is under --secrets-dir, so the one in %s is not used."
                    .formatted(name, git.files(name))));
        return git.has(name) && !both;
    }
}
