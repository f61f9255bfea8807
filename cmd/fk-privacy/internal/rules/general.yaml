# Credentials of any provider, personal data, and the owner's own words.
# Rules that share an id are one rule to the user.
version: 1
rules:
- id: secret/private-key
  name: private key
  detector: private-key
  keywords: [PRIVATE KEY, 'Private-Lines:']
  fix: make a new key, withdraw this one wherever it is trusted, and keep keys outside the project
  examples:
  - "-----BEGIN RSA PRIV¦ATE KEY-----\n<b64>\n<b64>\n-----END RSA PRIV¦ATE KEY-----"
  - '"-----BEGIN PRIV¦ATE KEY-----\n<b64>\n<b64>\n-----END PRIV¦ATE KEY-----\n"'
  - "-----BEGIN PGP PRIV¦ATE KEY BLOCK-----\nComment: a laptop\n\n<b64>\n<b64>"
  - "\"-----BEGIN EC PRIV¦ATE KEY-----\\n\" +\n  \"<b64>\\n\" +\n  \"<b40>\\n\""
  - "Private-¦Lines: 1\n<b48>\nPrivate-MAC: <h40>"
  lookalikes:
  - 'const header = "-----BEGIN PRIV¦ATE KEY-----"'
  - "-----BEGIN PRIV¦ATE KEY-----\n...\n-----END PRIV¦ATE KEY-----"
  - "-----BEGIN PUBLIC KEY-----\n<b64>\n<b64>"
- id: secret/private-key
  name: private JSON web key
  keywords: ['"d"']
  pattern: '"d" ?: ?"([\w-]{43,})"'
  fix: make a new key, withdraw this one wherever it is trusted, and keep keys outside the project
  examples: ['{"kty":"OKP","crv":"Ed25519","d":"<a43>"}']
- id: secret/jwt
  name: JSON web token
  detector: jwt
  keywords: [eyJ, eyAi, ewog]
  fix: end its session or change the signing key, and remove it
  examples: ['ey¦JhbGciOiJIUzI1NiJ9.ey¦JzdWIiOiI0NzExIn0.<a43>']
  lookalikes: ['ey¦JuYW1lIjoibm8gYWxnIn0.ey¦JzdWIiOiI0NzExIn0.<a43>']
- id: secret/url-password
  name: password in a URL
  detector: url
  keywords: ['://']
  fix: change the password, and build the URL from the environment
  examples:
  - 'postgres:¦//app:<a14>@db.corp.net/shop'
  - 'redis:¦//:<a14>@cache:6379'
  - 'amqp:¦//app:w7#k!R^2@x9¦@mq.corp.net'
  - 'https:¦//<h40>@git.corp.net/repo.git'
  lookalikes:
  - 'https:¦//user:password@example.com/'
  - 'postgres:¦//app:${DB_PASSWORD}@localhost/app'
  - 'https:¦//registry.corp.net:8443/pkg@1.2.3'
- id: secret/authorization
  name: HTTP credential
  detector: authorization
  keywords: ['bearer ', 'basic ', ': token ']
  fix: revoke the credential, and take the header's value from the environment
  examples: ['Authorization: Bea¦rer <a40>', 'Authorization: Ba¦sic YXBwOnc3a1¦IyeDlRenA0']
  lookalikes: ['Authorization: Bearer $TOKEN', 'the bearer responsibilities_are_listed']
- id: secret/password
  name: password
  detector: assignment
  keywords: [pass, pwd, _pw, rootpw, bindpw]
  fix: change the password, and take it from the environment or a secret store
  examples:
  - 'DB_PASS¦WORD=<a14>'
  - 'pass¦word: "w7#k!R^2 x9"'
  - 'pass¦word = sunshine42'
  - '{\"pass¦word\": \"<a14>\"}'
  - "- name: DB_PASS¦WORD\n  value: <a14>"
  - '<pass¦word><a14></password>'
  - '<add key="SmtpPass¦word" value="<a14>"/>'
  - "define('DB_PASS¦WORD', '<a14>');"
  - "$config['pass¦word'] => '<a14>',"
  - 'pass¦word: str = "<a14>"'
  - 'conn.setPass¦word("<a14>");'
  - 'Server=db;Uid=app;P¦wd=<a14>;'
  - 'machine git.corp.net login app pass¦word <a14>'
  - "ALTER ROLE app PASS¦WORD '<a14>';"
  - 'ENV MYSQL_ROOT_PASS¦WORD <a14>'
  - 'deploy --pass¦word <a14> --now'
  - 'requirepa¦ss <a14>'
  - 'openssl rsa -passin pa¦ss:x7<a12>'
  - 'The pass¦word is Tr0ub4dor&3.'
  lookalikes:
  - 'password: <your-password>'
  - 'password = changeme'
  - 'PASSWORD="$DB_PASSWORD"'
  - 'password: {{ vault_password }}'
  - '"password": "Enter your password"'
  - '"password": "Contraseña"'
  - 'password = request.form.password'
  - 'password = getpass()'
  - 'password_file: /run/secrets/db1'
  - 'PWD=/srv/app2'
  - '--- PASS: TestParse2 (0.01s)'
  - 'The password must have 12 characters.'
- id: secret/password
  name: password
  detector: command
  keywords: [' -p', ' -u', ' --user', ' -a ', ' -w ', identified by, -AsPlainText]
  fix: change the password, and take it from the environment or a secret store
  examples:
  - 'mysql -u app -¦p<a14> shop'
  - "sshpass -¦p '<a14>' ssh host"
  - 'docker login -u app -¦p <a14>'
  - 'curl -¦u app:<a14> https://corp.net/'
  - 'redis-cli -¦a <a14> ping'
  - "CREATE USER app IDENTI¦FIED BY '<a14>';"
  - "ConvertTo-SecureString '<a14>' -AsPlain¦Text -Force"
  lookalikes: ['mysql -u app -p shop2024', 'mkdir -p build2024', 'docker run -p 8080:8080 -u 1000:1000 app', 'mysql -P3306001']
- id: secret/password-hash
  name: password hash
  keywords: [$2a$, $2b$, $2y$, $6$, $5$, $y$, $apr1$, $argon2]
  pattern: '\$(?:2[aby]\$\d\d\$[\w./]{53}|(?:[56y]|apr1)\$[\w./=$]{1,60}\$[\w./]{22,}|argon2\w+\$[\w=,$+/]{50,})'
  fix: change the password, since a hash can be guessed at offline, and remove the hash
  examples: ['app:$2¦y$10$<a53>', 'root:$¦6$<a16>$<a86>:19000']
- id: secret/generic
  name: secret
  detector: assignment
  keywords: [secret, token, key, credential, auth]
  fix: revoke it, then keep the new one in the environment or a secret store
  examples:
  - '{"client_sec¦ret": "<a32>"}'
  - 'API_¦KEY=<h32>'
  - 'SECRET_KEY_¦BASE: <h128>'
  - '//registry.corp.net/:_authTo¦ken=<uuid>'
  - 'https://api.corp.net/v1?access_to¦ken=<a32>&page=2'
  - 'Private¦Key = <b43>='
  lookalikes:
  - 'cache_key: <h40>'
  - '{"idempotency_key": "<uuid>"}'
  - 'PublicKeyToken=<h16>'
  - 'secretName: web-tls-2024-prod'
  - 'signingkey = <H16>'
  - 'token: ${{ secrets.DEPLOY_TOKEN }}'
  - 'API_KEY=YOUR_KEY_HERE'
  - 'secret = hkdf.Extract256Label'
- id: personal/email
  name: e-mail address
  detector: email
  keywords: ['@']
  fix: remove it, or use an address at example.com
  examples: ['Write to ro.tabeki¦@lumavo.com.', 'mailto:zoë+shop¦@post.lumavo.co.uk']
  lookalikes: [jane@example.com, 'git@github.com:org/repo.git', logo@2x.png, '@types/node@20.11.5', getty@tty1.service, noreply@lumavo.com]
- id: personal/home-path
  name: home folder
  detector: home-path
  keywords: [/home/, '/home\', /users/, '/users\', '\users\', '\home\', and Settings]
  fix: use a relative path, ~ or $HOME
  examples: ['cd /ho¦me/tabeki/work', '/Us¦ers/tabeki/src', 'C:\Us¦ers\Ro Tabeki\Desktop', '"C:\\Us¦ers\\tabeki\\AppData"', /mnt/c/Us¦ers/tabeki, 'gcc -I/ho¦me/tabeki/include']
  lookalikes: [/home/user/app, /home/$USER, 'https://example.com/home/news', /Users/Shared/App, 'C:\Users\Public', GET /users/tabeki, ./home/index.html]
- id: personal/card
  name: payment card number
  detector: card
  keywords: ['#############', '#### #### ####', '####-####-####', '#### ###### ####', '####-######-####']
  fix: remove it, or keep only the last four digits
  examples: ['card 4539¦148803436467', '4539 1488¦ 0343 6467', '3714-4963¦53-98464']
  lookalikes: [card 4111 1111 1111 1111, order 4539148803436468, '0.4539¦148803436467']
- id: personal/iban
  name: bank account number (IBAN)
  detector: iban
  fix: remove it, or keep only the last four characters
  examples: ['Pay to DE02¦120300000000202051', 'NL02 ABNA¦ 0123 4567 89']
  lookalikes: [DE03120300000000202051, DE89370400440532013000]
- id: personal/phone
  name: phone number
  on_request: true
  keywords: ['+#', '###) ###', '###-###-####', '###.###.####']
  pattern: '\+[1-9]\d{0,2}(?:[ .-]?\(?\d\)?){8,12}|(?:\([2-9]\d\d\) |[2-9]\d\d[.-])[2-9]\d\d[.-]\d{4}'
  examples: ['call +44 20¦ 7946 0381', '(415) 867¦-2309']
  lookalikes: ['2024-02-15 10:00 +0100']
- id: personal/phone
  name: phone number
  on_request: true
  keywords: [tel, phone, mobile, fax]
  pattern: '(?i)(?:tel|telefon|telephone|phone|mobile|fax)["''.: ]{1,5}(\(?0\d(?:[ ./)-]{0,2}\d){7,11})'
  examples: ['Tel.: 030¦ 9018 2046']
- id: personal/national-id
  name: US social security number
  on_request: true
  keywords: ['###-##-####']
  pattern: '\d{3}-\d\d-\d{4}'
  check: us-ssn
  examples: [536-90¦-4399]
  lookalikes: [900-12-3456]
- id: personal/national-id
  name: UK national insurance number
  on_request: true
  keywords: ['######a', '######b', '######c', '######d', '## ## ## ']
  pattern: '[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z] ?\d\d ?\d\d ?\d\d ?[A-D]'
  examples: ['JG 10 37¦ 59 A']
- id: personal/national-id
  name: Spanish identity number
  on_request: true
  keywords: ['########']
  pattern: '\d{8}-?[A-Z]'
  check: es-dni
  examples: [4821¦7305J]
- id: personal/national-id
  name: Brazilian CPF
  on_request: true
  keywords: ['###.###.###-']
  pattern: '\d{3}\.\d{3}\.\d{3}-\d\d'
  check: br-cpf
  examples: [529.982¦.247-25]
- id: personal/national-id
  name: Canadian social insurance number
  on_request: true
  keywords: [SIN]
  pattern: 'SIN["'':# ]{1,5}(\d{3}[ -]?\d{3}[ -]?\d{3})'
  check: luhn
  examples: ['SIN: 130 692¦ 544']
- id: personal/medical-number
  name: NHS number
  on_request: true
  keywords: [nhs]
  pattern: '(?i)nhs[ _]?(?:no|number)?["''.:#= ]{1,5}(\d{3}[ -]?\d{3}[ -]?\d{4})'
  check: nhs
  examples: ['NHS number: 943 476¦ 5919']
- id: personal/medical-number
  name: medical record number
  on_request: true
  keywords: [mrn, medical, patient, medicare]
  pattern: '(?i)(?:mrn|medical[ _]?record|patient[ _]?(?:id|no|number)|medicare)(?:[ _]?(?:no|number|id))?["''.:#=\t ]{1,5}([a-z]{0,4}-?\d[a-z\d-]{3,18})'
  examples: ['MRN:¦ 00482913', 'Patient ID:¦ PAT-3847']
  lookalikes: ['the patient number is unknown']
- id: personal/birth-date
  name: date of birth
  on_request: true
  keywords: [dob, d.o.b, birth, born]
  pattern: '(?i)(?:dob|d\.o\.b|date[ _]?of[ _]?birth|birth[ _]?(?:date|day)|born(?: on)?)["''.:=\t ]{1,5}(\d{1,4}[./-]\d\d?[./-]\d{1,4}|\d\d?(?:st|nd|rd|th|\.)? [a-z]{3,9},? \d{4}|[a-z]{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4})'
  examples: ['DOB:¦ 14/03/1987', '"birthDate":¦ "1987-03-14"', 'born on¦ March 14, 1987']
  lookalikes: ['released 14/03/1987']
- id: term
  name: private term
  detector: term
  fix: remove the word or replace it
