# A small made-up memory API, to try `--spec` on. See docs/guides/specs.md.
openapi: 3.0.3
info: {title: Memory API, version: "1"}
servers:
  - url: https://memory.example/v1
security:
  - key: []
paths:
  /memories:
    get:
      operationId: listMemories
      parameters:
        - {name: user_id, in: query, required: true, schema: {type: string}, example: ada}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100}}
      responses:
        200:
          description: A page of the user's memories.
          content:
            application/json:
              schema:
                type: object
                required: [results, count]
                properties:
                  results: {type: array, items: {$ref: "#/components/schemas/Memory"}}
                  count: {type: integer}
                  next_cursor: {type: string, nullable: true}
    post:
      operationId: addMemory
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Memory"}
      responses:
        201: {$ref: "#/components/responses/Memory"}
        400: {$ref: "#/components/responses/Error"}
  /memories/{memory_id}:
    parameters:
      - {name: memory_id, in: path, required: true, schema: {type: string}}
    get:
      operationId: getMemory
      responses:
        200: {$ref: "#/components/responses/Memory"}
        404: {$ref: "#/components/responses/Error"}
    delete:
      operationId: deleteMemory
      responses:
        204: {description: It is gone.}
  /memories/search:
    post:
      operationId: searchMemories
      x-effect: read
      requestBody:
        required: true
        content:
          application/json:
            example: {query: diet}
            schema:
              type: object
              required: [query]
              properties:
                query: {type: string, minLength: 1}
      responses:
        200:
          description: The best matches.
          content:
            application/json:
              schema:
                type: array
                items:
                  allOf:
                    - $ref: "#/components/schemas/Memory"
                    - required: [score]
                      properties:
                        score: {type: number, minimum: 0, maximum: 1}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-API-Key}
  responses:
    Memory:
      description: One memory.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Memory"}
    Error:
      description: A refusal.
      content:
        application/json:
          schema:
            type: object
            required: [message]
            properties:
              message: {type: string}
  schemas:
    Memory:
      type: object
      required: [id, user_id, text, created_at]
      properties:
        id: {type: string, pattern: "^mem_[0-9a-f]{12}$", readOnly: true}
        user_id: {type: string}
        text: {type: string, minLength: 1}
        kind: {type: string, enum: [fact, preference]}
        created_at: {type: string, format: date-time, readOnly: true}
