package ingot.git;

import ingot.git.trust.DaemonSigningKey;
import java.nio.file.Path;
import java.util.List;

/** The files that list whose commits count, and the key with which the daemon signs its own. */
public record Signing(List<Path> allowedSigners, DaemonSigningKey key) {}
