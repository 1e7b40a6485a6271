package ingot.git;

import ingot.git.trust.DaemonSigningKey;
import java.nio.file.Path;
import java.util.List;

/** Whose commits count, and how the daemon signs its own. */
public record Signing(List<Path> allowedSigners, DaemonSigningKey key) {}
