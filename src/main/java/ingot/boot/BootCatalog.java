package ingot.boot;

import ingot.fleet.BootMode;
import ingot.status.report.BootEvent;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Lists the files that a machine boots. Apart from the {@link BaseIso}, TFTP and HTTP serve no other boot file. */
public final class BootCatalog {
    /**
     * An operating system that runs in memory.
     *
     * @param arguments the kernel arguments that every boot gets, before those of the attempt
     */
    public record Program(BootFile kernel, BootFile initrd, String arguments) {}

    public static final Program INSTALLER = new Program(
            new BootFile("vmlinuz", BootEvent.KERNEL_FETCHED),
            new BootFile("initrd", null),
            "console=tty0 console=ttyS0,115200");

    private BootCatalog() {}

    /** Returns the first file that the platform's firmware loads from the network. */
    public static BootFile loader(Platform platform) {
        String name = switch (platform) {
            case X86_64_BIOS -> "undionly.kpxe";
            case X86_64_UEFI -> "snponly.efi";
        };
        return new BootFile(name, BootEvent.LOADER_FETCHED);
    }

    /**
     * Returns the files that a network boot needs. If TFTP is off, the loaders are left out, since another server may
     * provide them.
     */
    public static List<BootFile> needed(boolean tftp) {
        return (tftp ? Stream.concat(programs(), loaders()) : programs()).toList();
    }

    /** Finds a file that TFTP may serve. TFTP serves only the loaders, which fetch everything else by HTTP. */
    public static Optional<BootFile> byTftp(String name) {
        return named(name, loaders());
    }

    /** Finds a loader that firmware may fetch by HTTP. Only UEFI firmware can do that. */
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
