package ingot.bmc.ipmi;

import ingot.bmc.ipmi.wire.Bytes;
import ingot.bmc.ipmi.wire.Code;
import ingot.bmc.ipmi.wire.Command;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;

/**
 * Reads the board and product areas of the BMC's own FRU device. If the BMC goes silent, the read fails, so that a lost
 * packet is never taken for a missing value.
 */
final class FruReader {
    /** The FRU data gives offsets and lengths in units of this many bytes. */
    private static final int BLOCK = 8;

    private final CommandSender bmc;
    private int size;
    private int bytesPerUnit = 1;
    private int chunk = 32;

    FruReader(CommandSender bmc) {
        this.bmc = bmc;
    }

    Future<Fru> read() {
        return bmc.ask(Command.GET_FRU_INVENTORY_AREA_INFO, 0).compose(info -> {
            if (!info.has(3)) return Future.succeededFuture(Fru.NONE);
            size = info.data().getUnsignedShortLE(0);
            bytesPerUnit = 1 + (info.data().getByte(2) & 1);
            return fill(Buffer.buffer(), 0, BLOCK).compose(this::areas);
        });
    }

    private Future<Fru> areas(Buffer header) {
        if (header.length() == 0 || header.getByte(0) != 1 || Bytes.checksum(header) != 0) {
            return Future.succeededFuture(Fru.NONE);
        }
        return area(header.getUnsignedByte(4) * BLOCK).compose(product -> {
            Fru fru = Fru.of(Buffer.buffer(), product);
            if (fru.manufacturer() != null && fru.model() != null) return Future.succeededFuture(fru);
            return area(header.getUnsignedByte(3) * BLOCK).map(board -> Fru.of(board, product));
        });
    }

    private Future<Buffer> area(int start) {
        if (start == 0) return Future.succeededFuture(Buffer.buffer());
        return fill(Buffer.buffer(), start, BLOCK)
                .compose(head -> head.length() == 0
                        ? Future.succeededFuture(head)
                        : fill(head, start, head.getUnsignedByte(1) * BLOCK));
    }

    /**
     * Extends {@code bytes} until it has the {@code length} bytes that begin at {@code start}. Returns those bytes, or
     * an empty buffer if the BMC doesn't have them.
     */
    private Future<Buffer> fill(Buffer bytes, int start, int length) {
        if (start + length > size) return Future.succeededFuture(Buffer.buffer());
        return Future.future(result -> step(bytes, start, length, result));
    }

    // This loop uses callbacks, because thousands of composed futures would overflow the stack as they complete.
    private void step(Buffer bytes, int start, int length, Promise<Buffer> result) {
        if (bytes.length() >= length) {
            result.complete(bytes.getBuffer(0, length));
            return;
        }
        int offset = (start + bytes.length()) / bytesPerUnit;
        int count = Math.min(chunk, length - bytes.length()) / bytesPerUnit;
        bmc.ask(Command.READ_FRU_DATA, 0, offset, offset >> 8, count)
                .onFailure(result::fail)
                .onSuccess(reply -> {
                    if (reply.has(1 + bytesPerUnit)) {
                        int units = (reply.data().length() - 1) / bytesPerUnit;
                        bytes.appendBuffer(reply.data(), 1, Math.min(units, count) * bytesPerUnit);
                    } else if (askedForTooMuch(reply) && chunk > BLOCK) {
                        chunk /= 2;
                    } else {
                        result.complete(Buffer.buffer());
                        return;
                    }
                    step(bytes, start, length, result);
                });
    }

    private static boolean askedForTooMuch(IpmiReply reply) {
        return reply.code() == Code.CANNOT_RETURN_SO_MUCH
                || reply.code() == Code.LENGTH_EXCEEDED
                || reply.code() == Code.INVALID_LENGTH;
    }
}
