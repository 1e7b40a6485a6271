package ingot.simulator;

import static java.nio.charset.StandardCharsets.US_ASCII;

import ingot.boot.BaseIso;
import io.vertx.core.Future;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Reads an ISO as a boot loader does through a BMC: sector by sector, with HTTP range requests. */
record VirtualCd(MachineBoot boot, String url) {
    private static final int TRIES = 15;

    /** Returns an ISO that has only a root directory and blank settings, with free space where an initrd would be. */
    static byte[] placeholder() {
        int sectors = 64;
        int root = BaseIso.DESCRIPTOR_AT + BaseIso.SECTOR;
        byte[] name = BaseIso.SETTINGS.getBytes(US_ASCII);
        byte[] iso = new byte[sectors * BaseIso.SECTOR];
        ByteBuffer.wrap(iso)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(BaseIso.DESCRIPTOR_AT, "\1CD001".getBytes(US_ASCII))
                .putInt(BaseIso.DESCRIPTOR_AT + BaseIso.VOLUME_SECTORS, sectors)
                .putInt(BaseIso.DESCRIPTOR_AT + BaseIso.ROOT_RECORD + BaseIso.EXTENT, root / BaseIso.SECTOR)
                .put(root, (byte) (BaseIso.NAME_LENGTH + 1 + name.length))
                .putInt(root + BaseIso.EXTENT, root / BaseIso.SECTOR + 1)
                .putInt(root + BaseIso.LENGTH, BaseIso.SECTOR)
                .put(root + BaseIso.NAME_LENGTH, (byte) name.length)
                .put(root + BaseIso.NAME_LENGTH + 1, name);
        return iso;
    }

    /** Reads the kernel's arguments from the ISO's settings. */
    Future<List<String>> arguments() {
        if (boot.machine.has(Fault.MEDIA_UNREACHABLE)) return Future.failedFuture("the drive is not ready");
        return sector(BaseIso.DESCRIPTOR_AT)
                .compose(descriptor -> sector(BaseIso.bytes(descriptor, BaseIso.ROOT_RECORD + BaseIso.EXTENT)))
                .compose(root -> sector(BaseIso.settingsIn(root).orElseThrow()))
                .map(settings -> List.of(
                        US_ASCII.decode(settings).toString().split("'", -1)[1].split(" ", -1)));
    }

    private Future<ByteBuffer> sector(long at) {
        return boot.retry(TRIES, () -> new WebClient(boot).sector(url, at));
    }
}
