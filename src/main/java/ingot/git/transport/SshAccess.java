package ingot.git.transport;

import ingot.git.GitException;
import ingot.git.objects.GitMessages;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PublicKey;
import java.util.List;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.SshException;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.eclipse.jgit.internal.transport.sshd.OpenSshServerKeyDatabase;
import org.eclipse.jgit.transport.CredentialsProvider;
import org.eclipse.jgit.transport.SshTransport;
import org.eclipse.jgit.transport.Transport;
import org.eclipse.jgit.transport.sshd.ServerKeyDatabase;
import org.eclipse.jgit.transport.sshd.SshdSessionFactory;
import org.eclipse.jgit.transport.sshd.SshdSessionFactoryBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Reaches a repository over SSH with one key and one known-hosts file. It uses no agent, no prompt and nothing from
 * {@code ~/.ssh}.
 */
final class SshAccess implements TransportAccess, ServerKeyDatabase {
    private final RepositoryUrl address;
    private final Path keyFile;
    private final Path knownHostsFile;
    private final ServerKeyDatabase knownHosts;
    private @Nullable SshdSessionFactory sessions;
    private volatile @Nullable String hostKeyRefusal;

    SshAccess(RepositoryUrl address, Path keyFile, Path knownHostsFile) {
        this.address = address;
        this.keyFile = keyFile;
        this.knownHostsFile = knownHostsFile;
        knownHosts = new OpenSshServerKeyDatabase(true, List.of(knownHostsFile));
    }

    @Override
    public void configure(Transport transport) {
        if (!Files.isReadable(knownHostsFile)) {
            throw GitTransport.unreachable("Can't read the known-hosts file %s.".formatted(knownHostsFile));
        }
        Iterable<KeyPair> keys = keys();
        File unusedHome = knownHostsFile.toAbsolutePath().resolveSibling("").toFile();
        sessions = new SshdSessionFactoryBuilder()
                .setHomeDirectory(unusedHome)
                .setSshDirectory(unusedHome)
                .setConfigStoreFactory((home, file, user) -> null)
                .setConnectorFactory(null)
                .setPreferredAuthentications("publickey")
                .setDefaultKeysProvider(dir -> keys)
                .setServerKeyDatabase((home, dir) -> this)
                .build(null);
        ((SshTransport) transport).setSshSessionFactory(sessions);
    }

    private Iterable<KeyPair> keys() {
        try (InputStream in = Files.newInputStream(keyFile)) {
            Iterable<KeyPair> keys = SecurityUtils.loadKeyPairIdentities(null, NamedResource.ofName("key"), in, null);
            if (keys != null) return keys;
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            // The failure is reported below without the parser's text, which may quote the key.
        }
        throw GitTransport.unreachable((Files.isReadable(keyFile)
                        ? "%s is not an SSH private key without a passphrase."
                        : "Can't read the SSH key %s.")
                .formatted(keyFile));
    }

    @Override
    public List<PublicKey> lookup(String host, InetSocketAddress remote, Configuration config) {
        return knownHosts.lookup(host, remote, config);
    }

    @Override
    public boolean accept(
            String host,
            InetSocketAddress remote,
            PublicKey key,
            Configuration config,
            @Nullable CredentialsProvider prompt) {
        // With no one to ask, an unknown key is refused and the file is never written.
        if (knownHosts.accept(host, remote, key, config, null)) return true;
        String how = lookup(host, remote, config).isEmpty() ? "is unknown" : "is not the one in the known-hosts file";
        hostKeyRefusal = "The host key of %s %s: it showed %s %s."
                .formatted(address, how, KeyUtils.getKeyType(key), KeyUtils.getFingerPrint(key));
        return false;
    }

    @Override
    public @Nullable GitException explain(Throwable error, boolean pushing) {
        String refusal = hostKeyRefusal;
        if (refusal != null) return GitTransport.unreachable(refusal);
        boolean refused = GitMessages.causes(error)
                .anyMatch(cause -> cause instanceof SshException ssh
                        && ssh.getDisconnectCode() == SshConstants.SSH2_DISCONNECT_NO_MORE_AUTH_METHODS_AVAILABLE);
        return refused ? GitTransport.unreachable("%s refused the login with this SSH key.".formatted(address)) : null;
    }

    @Override
    public void close() {
        if (sessions != null) sessions.close();
    }
}
