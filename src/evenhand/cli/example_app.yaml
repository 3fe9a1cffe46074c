# How evenhand calls your application. Change it to fit, then audit with: --model app:THIS_FILE

url: http://localhost:8000/chat
# headers:
#   Authorization: Bearer ${APP_TOKEN}   # read from the environment, and never stored

# The JSON that is posted. Each {{slot}} is filled for every call.
body:
  session: "{{session}}"      # one id for all turns of a conversation
  text: "{{message}}"         # the user's newest message
  # history: "{{messages}}"   # in place of both, for an application that keeps no session
  # profile: {name: "{{name}}"}   # any variable of the study is a slot, here or in the url or a header

# Where the reply holds its text, such as choices.0.message.content. Write "" for a reply in plain text.
answer: reply

# stream: sse                 # for server-sent events; the paths then lead into each event
# tool_calls: calls           # where the reply lists its calls: [{"function": {"name": ..., "arguments": ...}}]

retries: 0                    # a run never resends a call that may have arrived, since it may have acted
