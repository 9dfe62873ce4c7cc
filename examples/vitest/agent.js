// The code under test. It knows nothing of memock, and gives its client no base URL.
import { ZepClient } from "@getzep/zep-cloud";

const zep = new ZepClient({ apiKey: process.env.ZEP_API_KEY });

/** Starts a conversation, and returns a function that takes a line and returns what is recalled. */
export async function startChat(userId, threadId = "chat") {
  await zep.thread.create({ threadId, userId });
  return async (content) => {
    try {
      await zep.thread.addMessages(threadId, { messages: [{ role: "user", content }] });
    } catch {
      // An agent should answer even while its memory is down.
    }
    return (await zep.thread.getUserContext(threadId)).context;
  };
}
