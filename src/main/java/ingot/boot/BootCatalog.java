package ingot.boot;

import ingot.fleet.BootMode;
import ingot.status.report.BootEvent;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a machine boots. Apart from the {@link BaseIso}, TFTP and HTTP serve no boot file that is not listed here. */
public final class BootCatalog {
    /** A system that runs in memory. {@code arguments} are for its kernel, and come before those of one attempt. */
    public record Program(BootFile kernel, BootFile initrd, String arguments) {}

    public static final Program INSTALLER = new Program(
            new BootFile("vmlinuz", BootEvent.KERNEL_FETCHED),
            new BootFile("initrd", null),
            "console=tty0 console=ttyS0,115200");

    private BootCatalog() {}

    /** The first file that the platform's firmware loads from the network. */
    public static BootFile loader(Platform platform) {
        String name = switch (platform) {
            case X86_64_BIOS -> "undionly.kpxe";
            case X86_64_UEFI -> "snponly.efi";
        };
        return new BootFile(name, BootEvent.LOADER_FETCHED);
    }

    /** The files that a network boot needs. Without TFTP, the loaders may come from another server. */
    public static List<BootFile> needed(boolean tftp) {
        return (tftp ? Stream.concat(programs(), loaders()) : programs()).toList();
    }

    /** Finds a file that TFTP serves: only loaders are, since they fetch the rest by HTTP. */
    public static Optional<BootFile> byTftp(String name) {
        return named(name, loaders());
    }

    /** Finds a loader that firmware may fetch by HTTP, which a BIOS can't do. */
    public static Optional<BootFile> loaderByHttp(String name) {
        return named(
                name,
                Stream.of(Platform.values())
                        .filter(platform -> platform.mode == BootMode.UEFI)
                        .map(BootCatalog::loader));
    }

    /** Finds any file that a declared host may fetch by HTTP. */
    public static Optional<BootFile> byHttp(String name) {
        return loaderByHttp(name).or(() -> named(name, programs()));
    }

    private static Stream<BootFile> loaders() {
        return Stream.of(Platform.values()).map(BootCatalog::loader);
    }

    private static Stream<BootFile> programs() {
        return Stream.of(INSTALLER.kernel(), INSTALLER.initrd());
    }

    private static Optional<BootFile> named(String name, Stream<BootFile> files) {
        return files.filter(file -> file.name().equals(name)).findFirst();
    }
}
