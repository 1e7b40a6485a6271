package ingot.git.trust;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.git.objects.GitMessages;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The keys in the files of {@code --allowed-signers}, as those files were at one moment. */
public final class AllowedSigners {
    static final String BY_DAEMON = "was made by a daemon for another --path";

    private static final int MAX_BYTES = 4 << 20;

    /** The contents of the files, and a sentence for each file that can't be read. */
    public record Texts(Map<Path, String> files, List<String> faults) {
        public static Texts read(List<Path> paths) {
            Texts texts = new Texts(new LinkedHashMap<>(), new ArrayList<>());
            for (Path path : paths) {
                try (InputStream in = Files.newInputStream(path)) {
                    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
                    if (bytes.length > MAX_BYTES) throw new IOException("it is larger than 4 MiB");
                    texts.files.put(path, new String(bytes, UTF_8));
                } catch (IOException e) {
                    texts.faults.add("Can't read the allowed signers in %s: %s"
                            .formatted(path, GitMessages.sentence(GitMessages.rootText(e))));
                }
            }
            return texts;
        }
    }

    final Texts texts;

    /**
     * What is wrong with the files, in sentences that name the file and the line. While there is a fault no key is
     * allowed, since the bad line may hide a revocation.
     */
    public final List<String> faults;

    private final List<SshSigner> ssh = new ArrayList<>();
    private final PgpSigners pgp = new PgpSigners();

    public AllowedSigners(Texts texts) {
        this.texts = texts;
        faults = new ArrayList<>(texts.faults());
        texts.files().forEach(this::parse);
        if (faults.isEmpty() && ssh.isEmpty() && pgp.isEmpty())
            faults.add("The files of --allowed-signers list no key.");
    }

    private void parse(Path file, String text) {
        List<String> lines =
                text.replace("\uFEFF", "").lines().map(String::strip).toList();
        for (int at = 0; at < lines.size(); at++) {
            String line = lines.get(at);
            try {
                if (line.equals(PgpSigners.BEGIN)) {
                    int length = lines.subList(at, lines.size()).indexOf(PgpSigners.END);
                    if (length < 0) throw new IllegalArgumentException("this OpenPGP key has no END line");
                    pgp.add(String.join("\n", lines.subList(at, at + length + 1)) + "\n");
                    at += length;
                } else if (line.contains("PRIVATE KEY") && line.startsWith("-----")) {
                    throw new IllegalArgumentException("this is a private key; list its public half");
                } else if (!line.isEmpty() && !line.startsWith("#")) {
                    ssh.add(SshSigner.parse(line));
                }
            } catch (IllegalArgumentException e) {
                faults.add("%s:%d: %s.".formatted(file, at + 1, e.getMessage()));
                return;
            }
        }
    }

    /**
     * Returns why the commit's signature does not count, in words that can follow its id in a sentence, or null if an
     * allowed key signed it. The key must be valid now as well as at the commit's date, since the signer chooses that
     * date.
     */
    @Nullable
    String objection(byte[] commit, Instant committed, Instant now) {
        CommitSignature signature = CommitSignature.of(commit);
        if (signature == null) return "is not signed";
        if (!faults.isEmpty()) return "has a signature that can't be checked until the allowed signers are corrected";
        if (signature.armor().startsWith(PgpSigners.SIGNATURE)) return pgp.objection(signature, now);
        if (!signature.armor().startsWith(SshSignature.BEGIN)) return "has a signature that is neither SSH nor OpenPGP";
        String key = SshSignature.signer(signature);
        if (key == null) return "has an SSH signature that does not verify";
        List<SshSigner> lines =
                ssh.stream().filter(line -> line.key().equals(key)).toList();
        if (lines.stream().anyMatch(SshSigner::daemon)) return BY_DAEMON;
        List<SshSigner> forGit = lines.stream().filter(SshSigner::forGit).toList();
        if (forGit.stream().anyMatch(line -> line.validAt(committed))
                && forGit.stream().anyMatch(line -> line.validAt(now))) return null;
        return "is signed by the SSH key %s, which %s"
                .formatted(
                        SshSignature.fingerprint(key),
                        lines.isEmpty()
                                ? "is not among the allowed signers"
                                : forGit.isEmpty()
                                        ? "is not allowed in the namespace git"
                                        : "is outside its dates of validity");
    }
}
