/** Fetches and pushes over HTTP, over SSH, or on this machine. */
@MayUse({"git", "git.objects"})
package ingot.git.transport;

import ingot.MayUse;
