package ingot.bmc.redfish.update;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.bmc.BmcException;
import ingot.bmc.FirmwareFile;
import ingot.bmc.redfish.RedfishClient;
import ingot.status.report.BmcFault.Kind;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.AsyncFile;
import io.vertx.core.file.FileSystem;
import io.vertx.core.file.OpenOptions;
import java.util.UUID;
import java.util.function.Function;

/**
 * The multipart form of a pushed update, which is read from the disk as it is sent. Vert.x's own forms are chunked, and
 * can't give a field a type without making it a file.
 */
final class UploadForm implements RedfishClient.Payload {
    private static final int PIECE = 128 << 10;

    private final String boundary = UUID.randomUUID().toString().replace("-", "");
    private final FileSystem disk;
    private final String path;
    private final long size;
    private final Buffer head;
    private final Buffer tail = Buffer.buffer("\r\n--" + boundary + "--\r\n");

    UploadForm(FileSystem disk, FirmwareFile file, long size, JsonNode parameters) {
        this.disk = disk;
        this.size = size;
        path = file.path().toString();
        String name = file.name().replaceAll("[^\\w.+-]", "_");
        head = Buffer.buffer(String.join(
                "\r\n",
                "--" + boundary,
                "Content-Disposition: form-data; name=\"UpdateParameters\"",
                "Content-Type: application/json",
                "",
                parameters.toString(),
                "--" + boundary,
                "Content-Disposition: form-data; name=\"UpdateFile\"; filename=\"" + name + "\"",
                "Content-Type: application/octet-stream",
                "",
                ""));
    }

    static Future<Long> sizeOf(FileSystem disk, FirmwareFile file) {
        return disk.props(file.path().toString())
                .compose(props -> Future.succeededFuture(props.size()), error -> Future.failedFuture(unreadable()));
    }

    @Override
    public String type() {
        return "multipart/form-data; boundary=" + boundary;
    }

    @Override
    public long length() {
        return head.length() + size + tail.length();
    }

    @Override
    public Future<Void> writeTo(Function<Buffer, Future<Void>> sink) {
        return disk.open(path, new OpenOptions().setWrite(false).setCreate(false))
                .recover(error -> Future.failedFuture(unreadable()))
                .compose(file -> {
                    Promise<Void> copied = Promise.promise();
                    sink.apply(head).onComplete(sent -> copy(file, 0, sink, copied), copied::fail);
                    return copied.future().andThen(done -> file.close());
                })
                .compose(copied -> sink.apply(tail));
    }

    /** Uses one promise for all pieces, because a chain of thousands of futures would overflow the stack. */
    private void copy(AsyncFile file, long from, Function<Buffer, Future<Void>> sink, Promise<Void> copied) {
        int length = (int) Math.min(PIECE, size - from);
        if (length == 0) {
            copied.complete();
            return;
        }
        file.read(Buffer.buffer(length), 0, from, length)
                .transform(read -> read.succeeded() && read.result().length() == length
                        ? sink.apply(read.result())
                        : Future.<Void>failedFuture(unreadable()))
                .onComplete(sent -> copy(file, from + length, sink, copied), copied::fail);
    }

    private static BmcException unreadable() {
        return new BmcException(Kind.REJECTED, "The daemon can't read its copy of the firmware file.");
    }
}
