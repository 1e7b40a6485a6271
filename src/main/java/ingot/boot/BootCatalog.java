package ingot.boot;

import ingot.fleet.Architecture;
import ingot.status.report.BootEvent;
import ingot.status.report.BootSetup;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists the files that a machine boots. TFTP and HTTP serve no other boot file. */
public final class BootCatalog {
    /**
     * An operating system that runs in memory.
     *
     * @param iso the kernel and the initrd with their loaders, for virtual media
     * @param consoles the kernel arguments that choose where it prints, unless the host's documents choose
     */
    public record Program(BootFile kernel, BootFile initrd, BootFile iso, List<String> consoles) {}

    private static final Program X86_64_INSTALLER = new Program(
            new BootFile("vmlinuz", BootEvent.KERNEL_FETCHED),
            new BootFile("initrd", null),
            new BootFile(BaseIso.NAME, null),
            List.of("console=tty0", "console=ttyS0,115200"));

    /** An aarch64 kernel that is given no console takes the one that the firmware names. */
    private static final Program AARCH64_INSTALLER = new Program(
            new BootFile("vmlinuz-aarch64", BootEvent.KERNEL_FETCHED),
            new BootFile("initrd-aarch64", null),
            new BootFile("ingot-aarch64.iso", null),
            List.of());

    private static final BootFile BIOS_IPXE = new BootFile("undionly.kpxe", BootEvent.LOADER_FETCHED);
    private static final BootFile UEFI_IPXE = new BootFile("snponly.efi", BootEvent.LOADER_FETCHED);
    private static final BootFile X86_64_SHIM = new BootFile("shimx64.efi", BootEvent.LOADER_FETCHED);
    private static final BootFile AARCH64_SHIM = new BootFile("shimaa64.efi", BootEvent.LOADER_FETCHED);

    // shim fetches GRUB under these names, from its own directory.
    private static final BootFile X86_64_GRUB = new BootFile("grubx64.efi", null);
    private static final BootFile AARCH64_GRUB = new BootFile("grubaa64.efi", null);

    private static final List<BootFile> UEFI_LOADERS =
            List.of(UEFI_IPXE, X86_64_SHIM, X86_64_GRUB, AARCH64_SHIM, AARCH64_GRUB);

    private static final BootFile X86_64_TOOLKIT = new BootFile("toolkit", null);
    private static final BootFile AARCH64_TOOLKIT = new BootFile("toolkit-aarch64", null);

    private BootCatalog() {}

    /** Returns the archive of programs that the installer fetches for a rescue or a burn-in. */
    public static BootFile toolkit(Architecture architecture) {
        return architecture == Architecture.AARCH64 ? AARCH64_TOOLKIT : X86_64_TOOLKIT;
    }

    public static Program installer(Architecture architecture) {
        return architecture == Architecture.AARCH64 ? AARCH64_INSTALLER : X86_64_INSTALLER;
    }

    /** Returns the first file that the platform's firmware loads from the network for that host. */
    public static BootFile loader(Platform platform, BootHost host) {
        return switch (platform) {
            case X86_64_BIOS -> BIOS_IPXE;
            case X86_64_UEFI -> host.installer() != null && host.installer().signed() ? X86_64_SHIM : UEFI_IPXE;
            case AARCH64_UEFI -> AARCH64_SHIM;
        };
    }

    /**
     * Returns the files without which no host is installed. If TFTP is off, the loaders are left out, since another
     * server may provide them.
     */
    public static List<BootFile> needed(boolean tftp) {
        return tftp
                ? List.of(X86_64_INSTALLER.kernel(), X86_64_INSTALLER.initrd(), BIOS_IPXE, UEFI_IPXE)
                : List.of(X86_64_INSTALLER.kernel(), X86_64_INSTALLER.initrd());
    }

    /** Returns the files that make up something which only some hosts need. */
    public static List<BootFile> filesOf(BootSetup.Extra extra) {
        return switch (extra) {
            case SIGNED_LOADER -> List.of(X86_64_SHIM, X86_64_GRUB);
            case AARCH64 ->
                List.of(
                        AARCH64_SHIM,
                        AARCH64_GRUB,
                        AARCH64_INSTALLER.kernel(),
                        AARCH64_INSTALLER.initrd(),
                        AARCH64_INSTALLER.iso());
        };
    }

    public static Set<BootSetup.Extra> extrasIn(Path directory) {
        return Stream.of(BootSetup.Extra.values())
                .filter(extra -> filesOf(extra).stream().allMatch(file -> file.isIn(directory)))
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Finds a file that TFTP may serve. TFTP serves only the loaders, which fetch everything else by HTTP. */
    public static Optional<BootFile> byTftp(String name) {
        return loaderByHttp(name).or(() -> named(name, Stream.of(BIOS_IPXE)));
    }

    /** Finds a loader that firmware may fetch by HTTP. Only UEFI firmware can do that. */
    public static Optional<BootFile> loaderByHttp(String name) {
        return named(name, UEFI_LOADERS.stream());
    }

    /** Finds a file that HTTP serves to any machine. None of these files contains a secret. */
    public static Optional<BootFile> forAnyone(String name) {
        return loaderByHttp(name).or(() -> named(name, Stream.of(X86_64_TOOLKIT, AARCH64_TOOLKIT)));
    }

    /** Finds any file that a declared host of that architecture may fetch by HTTP. */
    public static Optional<BootFile> byHttp(String name, Architecture architecture) {
        Program program = installer(architecture);
        return loaderByHttp(name).or(() -> named(name, Stream.of(program.kernel(), program.initrd())));
    }

    private static Optional<BootFile> named(String name, Stream<BootFile> files) {
        return files.filter(file -> file.name().equals(name)).findFirst();
    }
}
