const { ZepClient } = require("@getzep/zep-cloud");
const { withMemock } = require("memock");
const undici = require("undici");

const zep = new ZepClient({ apiKey: "x" });

test.concurrent.each(["Ada", "Bob"])("%s has a workspace", (firstName) =>
  withMemock(async (mock) => {
    await zep.user.add({ userId: "same", firstName });
    const url = "https://api.getzep.com/api/v2/users/same";
    const { body } = await undici.request(url, { headers: { Authorization: "Api-Key x" } });
    expect((await body.json()).first_name).toBe(firstName);
    expect(await mock.requests()).toHaveLength(2);
  }),
);
