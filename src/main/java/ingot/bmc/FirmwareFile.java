package ingot.bmc;

import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A verified firmware file in the daemon's cache.
 *
 * @param name the last part of the URL that the file came from, since BMCs go by its ending
 * @param url where a BMC can fetch this very file from the daemon; null while the boot service is off
 */
public record FirmwareFile(Path path, String name, @Nullable URI url) {}
