package ingot.boot.http;

import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;

/**
 * Hangs up on a client that keeps sending requests and reads no answers. Vert.x would queue the requests, or their
 * answers, without limit.
 */
public final class PipeliningGuard extends ChannelDuplexHandler {
    private static final int MAX_UNANSWERED = 16;

    private int unanswered;
    private boolean hungUp;

    private PipeliningGuard() {}

    /** Adds the guard to a connection, unless it has one. Call this on the connection's event loop. */
    public static void limit(HttpConnection connection) {
        // The guard needs Netty's pipeline, because the public API shows a request only when its turn has come.
        ChannelHandlerContext vertx = ((ConnectionBase) connection).channelHandlerContext();
        if (!vertx.isRemoved() && vertx.pipeline().get(PipeliningGuard.class) == null)
            vertx.pipeline().addBefore(vertx.name(), null, new PipeliningGuard());
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        hungUp |= message instanceof HttpRequest && ++unanswered > MAX_UNANSWERED;
        if (hungUp) {
            ReferenceCountUtil.release(message);
            var unused = context.close();
        } else {
            context.fireChannelRead(message);
        }
    }

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        boolean interim = message instanceof HttpResponse head && head.status().equals(HttpResponseStatus.CONTINUE);
        var unused = context.write(
                message,
                message instanceof LastHttpContent && !interim
                        ? promise.unvoid().addListener(sent -> unanswered--)
                        : promise);
    }
}
